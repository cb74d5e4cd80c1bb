"""The real `icn lsp`, spoken to as an editor would."""

import itertools
import json
import queue
import subprocess
import sys
import threading
import time

import pytest

from icn.worktree.stamps import UNKNOWN, stored_stamp

ERROR, WARNING, INFORMATION, HINT = 1, 2, 3, 4
PATIENCE_S = 120  # only so that a hang ends


class Editor:
    def __init__(self, repo, formats):
        self.repo, self.ids, self.inbox = repo, itertools.count(), queue.Queue()
        self.diagnostics, self.messages = {}, []
        words = [sys.executable, "-m", "icn", "lsp"]
        self.process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        threading.Thread(target=self._listen, daemon=True).start()
        self.ask("initialize", capabilities={"textDocument": {"hover": {"contentFormat": formats}}})
        self.tell("initialized")

    def _listen(self):
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            self.inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))

    def tell(self, method, id_=None, **params):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | ({"id": id_} if id_ else {}))
        self.process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self.process.stdin.flush()

    def receive(self):
        message = self.inbox.get(timeout=PATIENCE_S)
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        elif message.get("method") == "window/showMessage":
            self.messages.append(message["params"]["message"])
        return message

    def ask(self, method, **params):
        self.tell(method, id_ := f"r{next(self.ids)}", **params)
        while (message := self.receive()).get("id") != id_:
            pass
        return message["result"]

    def document(self, name="billing.py", **more):
        return {"uri": (self.repo.root / name).as_uri(), **more}

    def open(self, name="billing.py"):
        text = (self.repo.root / name).read_bytes().decode()
        self.tell("textDocument/didOpen", textDocument=self.document(name, languageId="python", version=1, text=text))

    def type(self, text):
        self.tell("textDocument/didChange", textDocument=self.document(version=2), contentChanges=[{"text": text}])

    def save(self, text):
        self.type(text)
        self.repo.write({"billing.py": text})
        self.tell("textDocument/didSave", textDocument=self.document())

    def hover(self, line, name="billing.py"):
        found = self.ask("textDocument/hover", textDocument=self.document(name), position=position(line))
        return found and found["contents"]

    def marks(self, name="billing.py"):
        """Lines and severities. A hover is answered only after all that came before it."""
        self.hover(1, name)
        found = self.diagnostics[self.document(name)["uri"]]
        return sorted((it["range"]["start"]["line"] + 1, it["severity"]) for it in found)

    def actions(self, line):
        lines = {"start": position(line), "end": position(line)}
        found = self.ask(
            "textDocument/codeAction", textDocument=self.document(), range=lines, context={"diagnostics": []}
        )
        return {it["command"]["command"]: it["command"] for it in found}

    def act(self, line, name):
        self.ask("workspace/executeCommand", command=name, arguments=self.actions(line)[name]["arguments"])


def position(line):
    return {"line": line - 1, "character": 0}


@pytest.fixture
def editor(repo, rule, request):
    editor = Editor(repo, getattr(request, "param", ["plaintext"]))
    editor.open()
    yield editor
    editor.process.stdin.close()
    assert (editor.process.wait(PATIENCE_S), editor.process.stderr.read()) == (0, b"")


def test_a_person_settles_a_doubt_on_saved_code(editor, repo, rule):
    assert (editor.marks(), list(editor.actions(6)), editor.actions(10)) == ([(5, INFORMATION)], ["icn.resolve"], {})

    edited = "# billing\n" + repo.read("billing.py").replace("retries=0", "retries=3")
    editor.type(edited)
    assert editor.marks() == [(6, INFORMATION)]
    assert "judged on saving" in editor.hover(7)["value"]
    editor.save(edited)
    assert editor.marks() == [(6, WARNING)]
    assert "\n-    return send(order, retries=0)\n+    return send(order, retries=3)" in editor.hover(7)["value"]

    editor.type(edited.replace("retries=3", "retries=4"))
    editor.act(7, "icn.verify")
    assert "Save or reload" in editor.messages[-1]
    assert repo.memory(rule)["anchor_status"] != "ACTIVE"

    editor.type(edited)
    editor.act(7, "icn.verify")
    assert editor.marks() == [(6, INFORMATION)]
    editor.act(7, "icn.resolve")
    assert (editor.marks(), repo.memory(rule)["status"]) == ([], "RESOLVED")
    history = repo.call("memory", action="get", memory_id=rule)["memory"]["history"]
    assert [it["authority"] for it in history if it["type"] != "record"] == ["human", "human"]


def test_changes_from_outside_arrive_unasked(editor, repo):
    assert editor.marks() == [(5, INFORMATION)]
    repo.remember("Money is never a float", kind="invariant", applies_to=["*.py"], forbid="float($$$)")
    while len(editor.diagnostics[editor.document()["uri"]]) < 2:
        editor.receive()
    assert editor.marks() == [(1, HINT), (5, INFORMATION)]

    editor.save(repo.read("billing.py").replace("order.total", "float(order.total)"))
    assert editor.marks() == [(5, WARNING), (10, ERROR)]  # `charge` leans on `send`
    assert "tolerate 1 violation" in editor.actions(10)["icn.verify"]["title"]
    assert "+    return float(order.total)" in editor.hover(6)["value"]

    repo.write({"billing.py": "def send(order, retries):\n    return order.total\n"})
    assert editor.marks() == [(1, WARNING), (1, HINT)]
    assert "ORPHANED" in editor.hover(1)["value"]


def test_a_missing_pattern_is_marked_once_and_nothing_offers_to_tolerate_it(editor, repo, rule):
    repo.call("memory", action="resolve", memory_id=rule)
    repo.remember("Sending logs", "send", kind="invariant", require="log($$$)")
    assert (editor.marks(), list(editor.actions(9))) == ([(9, ERROR)], ["icn.resolve"])
    editor.save(repo.read("billing.py").replace("order.total", "order.net"))
    assert "tolerate" not in editor.actions(9)["icn.verify"]["title"]


def settled_hover(editor):
    """A file that was just written is read at every look, which would hide a change that is not watched."""
    root = editor.repo.root
    while UNKNOWN in (stored_stamp(str(root), file.name) for file in root.glob("*.*") if file.is_file()):
        time.sleep(0.01)
    return [editor.hover(6)["value"] for _ in range(3)][-1]


def test_a_switch_of_branch_and_a_merge_arrive_unasked(editor, repo):
    repo.git("switch", "-qc", "spike")
    repo.write({"trial.txt": "An experiment\n"}).commit()
    repo.remember("Batching was slower", "charge", kind="failed_attempt")
    assert "unmerged" not in settled_hover(editor)
    repo.git("switch", "-q", "main")
    assert "from unmerged branch spike" in editor.hover(6)["value"]
    repo.git("merge", "-q", "spike")
    assert "unmerged" not in editor.hover(6)["value"]


def test_a_packages_new_version_arrives_unasked(editor, repo):
    repo.write({"requirements.txt": "functools==1.0\n"})
    repo.remember("Its cache is unbounded", kind="warning", applies_to=["package:functools"])
    assert "recorded with" not in settled_hover(editor)
    for version in range(2, 12):  # so quickly that some writes share a tick of the clock
        repo.write({"requirements.txt": f"functools=={version}.0\n"})
        assert f"recorded with functools 1.0, now {version}.0" in editor.hover(6)["value"]


@pytest.mark.parametrize("editor", [["plaintext"], ["markdown", "plaintext"]], indirect=True)
def test_a_hover_has_every_memory_as_text(editor, repo):
    repo.remember("Batching was slower", "charge", kind="failed_attempt", reasoning="```\n![x](x.png)\x1b[2J\n````")
    hover = editor.hover(6)
    assert all(text in hover["value"] for text in ("Never retry", "Batching was slower", "![x](x.png)\ufffd"))
    lines = hover["value"].split("\n")
    assert hover["kind"] == "plaintext" or (lines[0], lines[-1]) == ("`````text", "`````")
    assert (editor.hover(10), editor.marks()) == (None, [(5, INFORMATION)])


def test_files_as_people_have_them(editor, repo, tmp_path):
    repo.write({"Größe #1%20.py": "\ufeffx = 1\r\n\x0c\r\ndef size(unit='📏'):\r\n    return 1\r\n"})
    repo.remember("Sizes are whole", "size", kind="invariant")
    editor.open("Größe #1%20.py")
    assert editor.marks("Größe #1%20.py") == [(3, INFORMATION)]
    (found,) = editor.diagnostics[editor.document("Größe #1%20.py")["uri"]]
    assert (found["range"]["end"]["character"], "edited" in found["message"]) == (20, False)

    (loose := tmp_path / "loose.py").write_text("x = 1\n")
    editor.open(loose)
    assert (editor.marks(loose), editor.messages) == ([], [])
    assert len(repo.call("workspace", action="list")["repositories"]) == 1


def test_a_failure_is_shown_once_and_ends_nothing(editor, repo):
    repo.write({".icn.toml": "exclude = ["})
    assert editor.marks() == editor.marks() == []
    assert [".icn.toml" in message for message in editor.messages] == [True]
    repo.write({".icn.toml": None})
    assert editor.marks() == [(5, INFORMATION)]


def test_without_the_extra_only_this_command_fails():
    def run(argument):
        script = (
            "import sys; sys.modules.update(pygls=None, lsprotocol=None); from icn.launch import command; command()"
        )
        return subprocess.run([sys.executable, "-c", script, argument], capture_output=True, text=True)

    done = run("lsp")
    assert (done.returncode, done.stdout, ".[lsp]" in done.stderr) == (1, "", True)
    assert "lsp" in run("--help").stdout
