"""How long `icn hook` takes on Django with 5,000 memories, 500 of them scoped, against a bare `python -c pass`.

Targets: a read at most 4 times as long, an edit at most 12 times, or 15 with 50 checks. The rules have their
dependencies noted, as `record` notes them. Every run is a new session on another function, and every edit makes five
memories stale, so each has something to say. Hook and bare runs alternate, and their medians are compared.
"""

import ast
import json
import random
import statistics
import subprocess
import sys
import time
import uuid

from harness import report, scratch_release

from icn.clients.installer.programs import installed_program
from icn.knowledge.recording import Draft, record

FUNCTIONS = 900
SCOPED = 500
CHECKS = 50
# Django's files are full of these words, so an edit really runs some of the patterns.
FORBIDDEN = ("float($$$)", "print($$$)", "eval($$$)", "open($$$)", "import json", "datetime.now()", "audit()")
KINDS = ("invariant", "warning", "failed_attempt", "bug_history")  # and a decision, on each function
PACKAGES = ("asgiref", "sqlparse", "jinja2", "yaml", "psycopg")
RUNS = 21
LARGE_FILE = "django/db/models/query.py"


def functions(repo):
    """Path, first line and last statement of each function whose body starts on a line of its own."""
    for file in sorted(repo.root.glob("django/**/*.py")):
        tree = ast.parse(file.read_bytes())
        members = [member for node in tree.body for member in (node.body if isinstance(node, ast.ClassDef) else [node])]
        for node in members:
            if isinstance(node, ast.FunctionDef) and node.body[0].lineno > node.lineno:
                yield file.relative_to(repo.root).as_posix(), node.lineno, node.body[-1]


def remember(repo, chosen):
    with repo.session() as call:
        ws = call.open()
        for number, (path, line, _) in enumerate(chosen):
            claims = {kind: [f"The {kind} numbered {number} gave TimeoutError: pool {path} is dry"] for kind in KINDS}
            record(ws, Draft(f"Decision {number}", "decision", references=[f"{path}:{line}"], claims=claims))


def remember_scoped(repo, chosen):
    """Of each ten: two on a folder, two on a pattern in one, two on a file, two on a command, one on a package, and
    one on a pattern with no plain name, which is the dearest to rule out."""
    with repo.session() as call:
        ws = call.open()
        for number, (path, *_) in enumerate(chosen):
            folder = path.rpartition("/")[0]
            each = [
                [f"{folder}/"],
                [f"{folder}/**/*.py", f"!{folder}/__init__.py"],
                [path],
                [f"command:make t{number}"],
            ]
            scopes = [*each, *each, [f"package:{PACKAGES[number // 10 % len(PACKAGES)]}"], [f"**/*_{number}.py"]]
            record(ws, Draft(f"Convention {number}", "convention", applies_to=scopes[number % 10]))
    repo.call("memory", limit=1)


def remember_checked(repo, chosen):
    """The first few look at all of `django/`. Of the rest, half forbid in a folder and half require in a function."""
    with repo.session() as call:
        ws = call.open()
        for number, (path, line, _) in enumerate(chosen):
            forbid = FORBIDDEN[number % len(FORBIDDEN)]
            if number < len(FORBIDDEN):
                check = {"forbid": forbid, "applies_to": ["django/**/*.py"]}
            elif number % 2:
                check = {"forbid": forbid, "applies_to": [f"{path.rpartition('/')[0]}/"]}
            else:
                check = {"require": "$F($$$)", "references": [f"{path}:{line}"]}
            record(ws, Draft(f"Checked rule {number}", "invariant", **check))
    repo.call("memory", limit=1)


def seconds(command, stdin=b""):
    start = time.perf_counter()
    output = subprocess.run(command, input=stdin, capture_output=True, check=True).stdout
    return time.perf_counter() - start, output.decode()


def compare(repo, payloads, expected):
    hook, bare, command = [], [], [installed_program("icn"), "hook"]
    for payload in payloads:
        fields = {"session_id": str(uuid.uuid4()), "cwd": str(repo.root), **payload}
        bare.append(seconds([sys.executable, "-c", "pass"])[0])
        elapsed, output = seconds(command, json.dumps(fields).encode())
        assert expected in output, (payload, output)
        hook.append(elapsed)
    hook, bare = statistics.median(hook), statistics.median(bare)
    return f"{hook / bare:.1f}x ({1000 * hook:.0f} ms against {1000 * bare:.0f} ms)"


def tool(event, name, **arguments):
    return {"hook_event_name": event, "tool_name": name, "tool_input": arguments}


def edits(repo, chosen, *, shell=False):
    for path, _, statement in chosen:
        original = repo.read(path)
        lines = original.split("\n")
        lines.insert(statement.end_lineno, f"{' ' * statement.col_offset}audit()")
        repo.write({path: "\n".join(lines)})
        yield tool("PostToolUse", "Bash", command="make fix") if shell else tool("PostToolUse", "Edit", file_path=path)
        repo.write({path: original})
        repo.call("memory", limit=1)


def main():
    with scratch_release() as repo:
        everything = list(functions(repo))
        random.Random(0).shuffle(everything)
        large = [function for function in everything if function[0] == LARGE_FILE][:RUNS]
        others = [function for function in everything if function[0] != LARGE_FILE][: FUNCTIONS - RUNS]
        remember(repo, [*large, *others])
        remember_scoped(repo, others[:SCOPED])
        time.sleep(2)  # a file this new would be compared by content
        usual, more = others[:RUNS], others[RUNS : 2 * RUNS]
        reads = [tool("PreToolUse", "Read", file_path=path) for path, *_ in usual]
        prints = [tool("PreToolUse", "Bash", command=f"sed -n '{n},{n + 40}p' {path}") for path, n, _ in usual]
        prompts = [{"hook_event_name": "UserPromptSubmit", "prompt": f"Tidy up {path}"} for path, *_ in usual]
        figures = {
            "memories": repo.call("memory", limit=1)["total"],
            "read (target 4x)": compare(repo, reads, "invariant"),
            "read through sed (target 4x)": compare(repo, prints, "invariant"),
            "command with a rule (target 4x)": compare(
                repo, [tool("PreToolUse", "Bash", command="make t3")] * RUNS, "Convention 3"
            ),
            "edit (target 12x)": compare(repo, edits(repo, usual), "NEEDS_REVIEW"),
            "edit of a 2,700-line file": compare(repo, edits(repo, large), "NEEDS_REVIEW"),
            "edit by a script": compare(repo, edits(repo, more, shell=True), "NEEDS_REVIEW"),
            "command that edits nothing": compare(repo, [tool("PostToolUse", "Bash", command="make")] * RUNS, ""),
            "prompt": compare(repo, prompts, "invariant"),
            "session start": compare(repo, [{"hook_event_name": "SessionStart"}] * 5, "Briefing"),
        }
        checked = others[2 * RUNS : 2 * RUNS + CHECKS]
        remember_checked(repo, checked)
        figures["read, with 50 checks (target 4x)"] = compare(repo, reads, "invariant")
        figures["edit, with dependencies and 50 checks (target 15x)"] = compare(
            repo, edits(repo, checked[:RUNS]), "VIOLATED"
        )
        report(figures)


if __name__ == "__main__":
    main()
