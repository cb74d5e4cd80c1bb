"""Does a search find the functions that a real fix changed, in TypeScript, Go, Rust and Java?

The commit's message is the question. It is put to a checkout from before the fix, which serves the next fixes too,
so neither the fix nor its tests nor its history can be seen. The weights are fitted to three repositories of each
language and scored on a fourth.

    python benchmarks/fix_commits.py CLONES [--server PATH] [--model] [--scored]

CLONES holds a clone of each repository, named `owner+name`. The questions are kept for `fit_weights.py`.
"""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from harness import CACHE, Repo, Server, report, scratch, wait_for_vectors

from icn.anchors.regions import SourceFile
from icn.anchors.symbol_diff import touched_in
from icn.code.paths import is_aside
from icn.meaning import enabling

# The name, the last commit, the suffix, and whether the weights are fitted to it.
REPOSITORIES = [
    ("honojs+hono", "28a9c128", ".ts", True),
    ("gin-gonic+gin", "dcaa4296", ".go", True),
    ("BurntSushi+ripgrep", "3fce3b5b", ".rs", True),
    ("jhy+jsoup", "46b62086", ".java", True),
    ("colinhacks+zod", "e516c3ba", ".ts", True),
    ("vuejs+core", "e2bede96", ".ts", True),
    ("labstack+echo", "05489dc1", ".go", True),
    ("caddyserver+caddy", "0cf03d32", ".go", True),
    ("clap-rs+clap", "6982fb1c", ".rs", True),
    ("hyperium+hyper", "8fcaf1a6", ".rs", True),
    ("mockito+mockito", "ee8a330d", ".java", True),
    ("apache+commons-lang", "d15939ef", ".java", True),
    ("immerjs+immer", "061c242", ".ts", False),
    ("spf13+cobra", "adbc881", ".go", False),
    ("tokio-rs+axum", "3d78036d", ".rs", False),
    ("google+gson", "9835b6f90", ".java", False),
]
CHECKOUTS = 2
FIXES_PER_CHECKOUT = 35
MOST_FILES = 3
MOST_FUNCTIONS = 5
QUESTIONS = CACHE / "fix-commits" / "questions.jsonl"
FIX = re.compile(r"\b(?:fix(?:e[sd])?|bug|avoid|prevent|correct(?:ly)?|handle|don't|do not)\b", re.I)
CHORE = re.compile(r"typo|lint|clippy|\bdocs?\b|javadoc|comment|warning|spelling|\btests?\b|\bci\b|style|revert", re.I)
TRAILER = re.compile(r"^[\w-]+-by: .*$", re.I | re.M)


def file_at(repo, commit, path):
    shown = subprocess.run(["git", "-C", repo.root, "show", f"{commit}:{path}"], capture_output=True)
    return SourceFile(path, shown.stdout)


def changed_functions(repo, commit, paths):
    versions = ((file_at(repo, f"{commit}^", path), file_at(repo, commit, path)) for path in paths)
    touched = (it for before, after in versions for it in touched_in(before, after))
    return sorted({(it.place.path, it.place.symbol) for it in touched if it.kind in ("function", "method")})


def fixes(repo, last, suffix):
    """Newest first: the commit, its message and the functions that it changed."""
    log = repo.git("log", "--first-parent", "--no-merges", "--name-only", "--format=%x01%H%x02%B%x02", last)
    for entry in log.split("\x01")[1:]:
        commit, message, names = entry.split("\x02")
        subject = message.partition("\n")[0]
        paths = [path for path in names.split("\n") if path.endswith(suffix) and not is_aside(path)]
        if FIX.search(subject) and not CHORE.search(subject) and 0 < len(paths) <= MOST_FILES:
            functions = changed_functions(repo, commit, paths)
            if 0 < len(functions) <= MOST_FUNCTIONS:
                yield commit, TRAILER.sub("", message).strip(), functions


def questions_of(clones, name, last, suffix, is_fitted):
    source = Repo(clones / name)
    found = fixes(source, last, suffix)
    for number in range(CHECKOUTS):
        batch = [fix for _, fix in zip(range(FIXES_PER_CHECKOUT), found, strict=False)]
        if not batch:
            return
        checkout = source.clone(QUESTIONS.parent / f"{name}-{number}", "--shared", "--no-checkout")
        checkout.git("checkout", "-q", "--detach", f"{batch[-1][0]}^")
        for _, message, functions in batch:
            answers = [
                (path, symbol) for path, symbol in functions if symbol in file_at(checkout, "HEAD", path).by_name
            ]
            if answers:
                row = {"set": "fixes", "group": name, "fitted": is_fitted, "root": str(checkout.root)}
                yield {**row, "question": message, "answers": answers}


def is_answer(row, path, symbol):
    """A nested function counts as its parent."""
    return any(path == wanted and f"{symbol}.".startswith(f"{name}.") for wanted, name in row["answers"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--server", help="another installation's infinite-code-next, to compare with")
    parser.add_argument("--model", action="store_true", help="with the usual model")
    parser.add_argument("--scored", action="store_true", help="only the repositories that are not fitted to")
    args = parser.parse_args()
    if not QUESTIONS.exists():
        QUESTIONS.parent.mkdir(parents=True, exist_ok=True)
        rows = [row for repository in REPOSITORIES for row in questions_of(args.clones, *repository)]
        QUESTIONS.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    by_root, hits = defaultdict(list), defaultdict(list)
    for row in map(json.loads, QUESTIONS.read_text().splitlines()):
        if not (args.scored and row["fitted"]):
            by_root[row["root"]].append(row)
    for root, rows in by_root.items():
        with scratch(), Server(root, executable=args.server) as server:
            if args.model:
                enabling.enable(enabling.USUAL)
            wait_for_vectors(server)
            for row in rows:
                reply = server.call("investigate", query=row["question"], find_problems=False)
                capsules, sureness = reply["capsules"][:10], "weak" if reply.get("weak_match") else "not weak"
                for group in (row["group"], "fitted" if row["fitted"] else "scored", sureness):
                    hits[group].append(any(is_answer(row, it["path"], it["symbol"]) for it in capsules))
    report({f"function@10, {key} ({len(found)})": round(100 * sum(found) / len(found)) for key, found in hits.items()})


if __name__ == "__main__":
    main()
