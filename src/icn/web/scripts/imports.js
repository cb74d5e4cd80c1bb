// Import from a served page: shows what a file would bring and each memory that it would change, then brings it in.
// A change to a memory that was written here is left out unless it is ticked.
"use strict";

function bindImports(explorer) {
  const [picker, report, choices, confirm] = ["import-file", "import-report", "import-choices", "import-confirm"].map(byId);
  const chosen = () => [...choices.querySelectorAll(":checked")].map((box) => ["accept", box.value]);
  const show = (text, offered = {}) => {
    fill(report, text).hidden = !text;
    const choice = ([value, change]) => el("label", {}, el("input", { type: "checkbox", value }), change);
    fill(choices, Object.keys(offered).length && [heading("Written here: tick to let the file change it"), Object.entries(offered).map(choice)]);
    confirm.hidden = true;
  };
  byId("import").onclick = () => {
    picker.value = "";
    show("");
    byId("importer").showModal();
  };
  if (!explorer.served) return;
  byId("import-hint").hidden = true;
  picker.hidden = false;

  async function send(action) {
    const [[file], accepted] = [picker.files, action === "import" ? chosen() : []];
    const { import_bytes: most, import_mb: mostMb } = explorer.served;
    show(`Reading ${file.name}…`);
    // A browser hears no answer that comes before its upload has ended.
    if (file.size > most) return { text: `${file.name} is over the limit of ${mostMb} MB.` };
    return post(`/${action}?${new URLSearchParams([["name", file.name], ...accepted])}`, file);
  }

  picker.onchange = async () => {
    if (!picker.files.length) return show("");
    const answer = await send("preview");
    show(answer.text, answer.choices);
    choices.onchange = () => (confirm.hidden = !(answer.changes || chosen().length));
    choices.onchange();
  };
  confirm.onclick = async () => {
    const answer = await send("import");
    show(answer.text);
    if (answer.knowledge) explorer.takeIn(answer.knowledge, answer.text.split("\n")[0]);
  };
}
