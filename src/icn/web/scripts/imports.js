// Import from a served page: shows what a file would bring, then brings it in. This is the only request that the
// page can send, only to the server it came from, and only once a file is chosen.
"use strict";

function bindImports(served) {
  const [picker, report, confirm] = ["import-file", "import-report", "import-confirm"].map(byId);
  byId("import").onclick = () => byId("importer").showModal();
  if (!served) return;
  byId("import-hint").hidden = true;
  picker.hidden = false;

  async function send(action) {
    const [file] = picker.files;
    confirm.hidden = true;
    fill(report, `Reading ${file.name}…`).hidden = false;
    const answer = await fetch(`/${action}?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file })
      .then((response) => response.json())
      .catch(() => ({ text: "The server did not answer. Start icn-explore again." }));
    fill(report, answer.text);
    return answer.changes;
  }

  picker.onchange = async () => (confirm.hidden = !(picker.files.length && (await send("preview"))));
  confirm.onclick = async () => (await send("import")) && location.reload();
}
