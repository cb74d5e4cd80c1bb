"""Record 20 facts at an old commit of httpx, replay the next 200 commits, and count the flags that came for nothing.

    python benchmarks/places.py CLONE_OF_HTTPX

Each flag is verified, as an agent would, so the next edit can raise another. Whether a commit touched what a fact is
about is decided without ICN: by `ast`, `tomllib`, PyYAML and a search for the heading. As a control, each fact is
also recorded on its whole class or file. The facts are model-written.
"""

import ast
import re
import sys
import tomllib
from collections import Counter
from pathlib import Path

import yaml
from harness import Repo, report, scratch

START, COMMITS = "354a6fc8dcb5c76b54f7c4de91e5b724e13818c7", 200
SUITE = ".github/workflows/test-suite.yml"
ANCHORED = {
    "pyproject.toml::tool.pytest.ini_options.filterwarnings": "Any warning fails the tests, but for two from trio",
    "pyproject.toml::tool.mypy.strict": "mypy runs in strict mode",
    "pyproject.toml::project.dependencies": "httpcore is pinned to one minor version",
    "pyproject.toml::project.optional-dependencies.http2": "HTTP/2 needs the optional package h2",
    f"{SUITE}::jobs.tests.strategy.matrix.python-version": "The suite runs on Python 3.7 to 3.11",
    "mkdocs.yml::theme.name": "The docs use the Material theme",
    "docs/contributing.md::Releasing": "A release starts with a pull request that updates the changelog and version",
    "docs/compatibility.md::Redirects": "Unlike requests, redirects are not followed by default",
    "httpx/_decoders.py::SUPPORTED_DECODERS.deflate": "The encoding deflate has a decoder of its own",
    "httpx/_client.py::ClientState.CLOSED": "A closed client has a state of its own, apart from an unopened one",
    "httpx/_status_codes.py::codes.IM_A_TEAPOT": "Status 418 has a name and a phrase",
    "httpx/_auth.py::Auth.requires_request_body": "An auth flow gets no request body unless it asks for it",
    "httpx/_auth.py::DigestAuth._ALGORITHM_TO_HASH_FUNCTION.MD5": "Digest auth still accepts MD5",
    "httpx/_models.py::Response.next_request": "A new response has no next request until the client sets it",
    "httpx/_client.py::BaseClient._redirect_method": "A 303 turns every method but HEAD into GET",
}
SCOPED = {
    "CHANGELOG.md": "The changelog follows Keep a Changelog",
    "httpx/_transports/": "Every transport derives from BaseTransport or AsyncBaseTransport",
    "command:pytest": "scripts/test runs pytest under coverage, after the linters",
    "package:httpcore": "Exceptions of httpcore are mapped to those of httpx",
    "repo": "The public API is what the package itself exports; its modules are private",
}


def subject(repo, reference):
    """What the reference is about, in a form that layout does not change. None once it is gone."""
    path, name = reference.split("::")
    try:
        text = repo.read(path)
        if path.endswith(".md"):
            return re.search(rf"^## {name}\n(.*?)(?=^## |\Z)", text, re.M | re.S)[1].split()
        if path.endswith(".py"):
            return in_python(ast.parse(text), name.split("."))
        value = tomllib.loads(text) if path.endswith(".toml") else yaml.load(text, yaml.BaseLoader)
        for step in name.split("."):
            value = value[step]
        return value
    except (OSError, LookupError, TypeError, StopIteration):
        return None


def in_python(node, steps):
    for step in steps:
        if isinstance(table := getattr(node, "value", None), ast.Dict):
            node = table.values[[key.value for key in table.keys].index(step)]
        else:
            node = next(inner for inner in ast.walk(node) if step in names_defined(inner))
    return ast.dump(node)


def names_defined(node):
    if isinstance(node, ast.ClassDef | ast.FunctionDef):
        return [node.name]
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) else []
    return [ast.unparse(target).removeprefix("self.") for target in targets]


def whole(reference):
    path, name = reference.split("::")
    return f"{path}::{name.partition('.')[0]}" if path.endswith(".py") else path


def replay(repo, commits):
    def record(summary, **place):
        return repo.call("record", kind="invariant", summary=summary, **place)["primary_memory"]

    facts = {record(summary, symbols=[reference]): reference for reference, summary in ANCHORED.items()}
    scoped = [record(summary, applies_to=[scope]) for scope, summary in SCOPED.items()]
    controls = {record(f"Control: {summary}", symbols=[whole(reference)]) for reference, summary in ANCHORED.items()}
    placed = sum(bool(it["anchors"] or it.get("applies_to")) for it in map(repo.memory, [*facts, *scoped]))
    counts = Counter()
    before = {memory: subject(repo, reference) for memory, reference in facts.items()}
    assert None not in before.values(), before
    for commit in commits:
        repo.git("reset", "--quiet", "--hard", commit)
        doubts = {it["id"]: it["anchor_status"] for it in repo.call("memory", action="review", limit=100)["memories"]}
        flagged = {memory for memory, status in doubts.items() if status != "ACTIVE"}
        now = {memory: subject(repo, reference) for memory, reference in facts.items()}
        edited = {memory for memory in facts if now[memory] != before[memory]}
        for outcome, memories in (
            ("flags for an edit of the subject", flagged & edited),
            ("flags for an edit outside it", flagged - edited - controls),
            ("edits of the subject with no flag", edited - flagged),
            ("notices of a changed dependency", doubts.keys() - flagged - controls),
            ("control: flags on the whole class or file", flagged & controls),
        ):
            counts[outcome] += len(memories)
            for memory in memories - controls:
                print(commit[:8], outcome, facts.get(memory, memory), file=sys.stderr)
        for memory, status in doubts.items():
            action = "resolve" if status == "ORPHANED" else "verify"
            repo.call("memory", action=action, memory_id=memory, reason="Read it again")
        before = now
    return {"facts with a place": f"{placed} of {len(facts) + len(scoped)}", "commits": len(commits), **counts}


def main(source):
    with scratch() as folder:
        repo = Repo(source).clone(folder / "httpx")
        commits = repo.git("rev-list", "--first-parent", "--reverse", f"{START}..HEAD").split()[:COMMITS]
        repo.git("reset", "--quiet", "--hard", START)
        report(replay(repo, commits))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
