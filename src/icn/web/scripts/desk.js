// Settles memories. Each action asks first, in one dialog, so that a stray key changes nothing. A served page then
// sends it to its own server; a file cannot write, and shows the command that does the same.
"use strict";

const ACTIONS = {
  verify: { key: "v", fields: ["reason"], meaning: "It holds for the code as it is now." },
  correct: { key: "c", fields: ["body", "severity", "reason"], meaning: "Mends its text or severity. This does not verify it." },
  supersede: { key: "s", fields: ["body", "severity", "reason"], meaning: "A new claim replaces it, on the code as it is now. Both are kept." },
  resolve: { key: "d", fields: ["reason"], meaning: "It no longer applies, and is kept as history." },
  reanchor: { key: "m", fields: ["symbol", "applies_to", "reason"], meaning: "Moves it to other code, where it must be verified, or to scopes." },
  share: { key: "h", fields: [], meaning: "Writes it to .icn/, with its history and the code as it was when recorded or verified, for git to carry." },
};
const DOCUMENT_KINDS = ["design_doc", "project_overview", "implementation_plan", "progress_tracker", "test_plan", "instructions", "rules", "analysis"];
const IS_WINDOWS = navigator.platform.startsWith("Win");

/** One word of a POSIX shell, or of PowerShell. A control character could end a paste, so it is left out. */
function quoted(text) {
  if (/^[\w-]+$/.test(text)) return text;
  const printable = text.replace(/[^\P{Cc}\n\t]/gu, "");
  return `'${IS_WINDOWS ? printable.replace(/['‘-‛]/g, "$&$&") : printable.replaceAll("'", "'\\''")}'`;
}

function commandFor({ action, seen, ...given }) {
  const ids = Object.keys(seen);
  if (action === "share") return ["icn", "share", ...ids].map(quoted).join(" ");
  const options = Object.entries(given).flatMap(([name, values]) => [values].flat().flatMap((value) => [`--${name.replace("_", "-")}`, value]));
  const each = ["verify", "resolve"].includes(action) ? [ids.join(",")] : ids;
  return each.map((id) => ["icn", "memory", action, id, ...options, "--human"].map(quoted).join(" ")).join("\n");
}

/** The text to start from. Its start becomes the title, so a claim ends before its reasoning. A document keeps its title. */
function draftOf(memory) {
  const { kind, name, body } = memory.data;
  if (DOCUMENT_KINDS.includes(kind)) return body;
  return body && textOf(memory) !== body ? `${name.replace(/(?<![.!?:…])$/, ".")}\n${body}` : textOf(memory);
}

/** Why the action cannot be done to these memories, if it cannot. */
function obstacleTo(action, memories) {
  if (!memories.length) return "Select or mark a memory first.";
  if (action === "supersede" && memories.length > 1) return "Supersede one memory at a time: each needs its own new claim.";
  const retired = action !== "share" && memories.find((memory) => !isLive(memory));
  if (retired) return `${retired.id} is ${stateOf(retired).toLowerCase()} already.`;
  const hasNoCode = ({ data }) => data.anchor_status === "ORPHANED" || !(data.anchors.length || data.applies_to.length || data.check);
  const lost = action === "verify" && memories.find(hasNoCode);
  return lost && `${lost.id} has no code to verify it against. Reanchor it (M) or resolve it (D).`;
}

function actionButtons(explorer, targets) {
  const button = ([action, { key, meaning }]) =>
    el("button.button", { title: meaning, onclick: () => explorer.desk.ask(action, targets()) }, words(action), el("kbd", { ariaHidden: "true" }, key.toUpperCase()));
  return el("div.verbs", {}, Object.entries(ACTIONS).map(button));
}

/** The server's answer. It goes only to the server that the page came from. */
function post(path, body) {
  return fetch(path, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ text: "The server did not answer. Start icn-explore again." }));
}

class Desk {
  constructor(explorer) {
    this.explorer = explorer;
    this.dialog = byId("desk");
    this.form = this.dialog.querySelector("form");
    this.form.oninput = () => this.#showCommand();
    this.form.onsubmit = (event) => {
      event.preventDefault();
      if (explorer.served) this.#send();
      else copy(commandFor(this.#request), "Copied the command").then((done) => done && this.dialog.close());
    };
    this.form.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      byId("desk-confirm").click();
    };
  }

  ask(action, memories) {
    const obstacle = obstacleTo(action, memories);
    if (obstacle) return toast(obstacle);
    const { served } = this.explorer;
    const [first] = memories;
    const fields = ACTIONS[action].fields.filter((name) => name !== "body" || memories.length === 1);
    const seen = Object.fromEntries(memories.map(({ id }) => [id, served?.memories[id].seen]));
    Object.assign(this, { action, seen, fields, text: draftOf(first) });
    this.form.reset();
    this.form.elements.body.value = this.text;
    for (const label of this.form.querySelectorAll("label")) label.hidden = !fields.includes(label.control.name);
    fill(byId("candidates"), (served?.memories[first.id].candidates ?? []).map((value) => el("option", { value })));
    fill(byId("desk-title"), `${words(action)} ${counted(memories.length, "memory", "memories")}`);
    const tolerates = action === "verify" && memories.some((memory) => isViolated(memory) && memory.data.check.forbid);
    fill(byId("desk-about"),
      el("ul", {}, memories.map((memory) => el("li", {}, withCode(memory.name)))),
      el("p.prose", {}, ACTIONS[action].meaning, tolerates && el("b", {}, " The matches that its check forbids will be tolerated from now on.")));
    fill(byId("desk-confirm"), served ? words(action) : "Copy the command").disabled = false;
    fill(byId("desk-error"));
    this.#showCommand();
    this.dialog.showModal();
    (this.form.elements[fields[0]] ?? byId("desk-confirm")).focus();
  }

  get #request() {
    const given = this.fields.map((name) => [name, this.form.elements[name].value.trim()]);
    const isNews = ([name, value]) => value && !(name === "body" && this.action === "correct" && value === this.text.trim());
    const request = { action: this.action, seen: this.seen, ...Object.fromEntries(given.filter(isNews)) };
    if (request.applies_to) request.applies_to = request.applies_to.split("\n").filter((line) => line.trim());
    return request;
  }

  #showCommand() {
    const where = `This file cannot write. Run this in the checkout${IS_WINDOWS ? ", in PowerShell" : ""}:`;
    fill(byId("desk-command"), !this.explorer.served && [el("p.prose", {}, where), el("pre", {}, commandFor(this.#request))]);
  }

  async #send() {
    const [request, confirm] = [this.#request, byId("desk-confirm")];
    const refuse = (text) => fill(byId("desk-error"), text);
    if (request.action === "correct" && !request.body && !request.severity) return refuse("Change the text or the severity.");
    if (request.action === "supersede" && request.body === this.text.trim()) return refuse("Write the new claim, or verify this one (V).");
    if (request.action === "reanchor" && !request.symbol && !request.applies_to) return refuse("Name the code, or scopes.");
    confirm.disabled = true;
    const answer = await post("/settle", JSON.stringify(request));
    confirm.disabled = false;
    const takeIn = () => {
      this.dialog.onclose = null;
      if (answer.knowledge) this.explorer.takeIn(answer.knowledge, answer.text);
    };
    if (answer.changes) this.explorer.marked.clear();
    else if (this.dialog.open) {
      this.dialog.onclose = takeIn; // which may reload the page, and lose what was typed
      return refuse(answer.text);
    }
    this.dialog.close();
    takeIn();
  }
}
