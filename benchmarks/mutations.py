"""False trust: edit each token of real definitions, in every language, and count the edits that go unseen.

`python benchmarks/mutations.py FOLDER… [--edits 100000]`. Of the edits that leave a memory ACTIVE, a compiler says
which are the same program: Python's, and tsc (in NODE_PATH), javac and Go where they are installed.
"""

import argparse
import random
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from harness import report, scratch, source_files

from icn.code import worker
from icn.worktree.source import decode
from support.mutations import (
    edits_of,
    is_rename,
    outcome_by_compiler,
    outcome_by_list,
    python_tree,
    specimens,
    trusted_edits,
)

JUDGES = Path(__file__).parent / "judges"
TSC = ["node", JUDGES / "trees.js"]
COMPILERS = {
    "javascript": TSC,
    "typescript": TSC,
    "tsx": TSC,
    "java": ["java", JUDGES / "Trees.java"],
    "go": ["go", "run", JUDGES / "trees.go"],
}
FROM_ONE_FILE = 3


def sample(files, wanted, rng):
    """Definitions and their edits, a few from each file before more from any."""
    sources = [specimens(path.name, decode(path.read_bytes()).encode(), rng) for path in rng.sample(files, len(files))]
    while sources and wanted > 0:
        source = sources.pop(0)
        regions = [region for _, region in zip(range(FROM_ONE_FILE), source, strict=False)]
        sources += [source] * bool(regions)
        for region in regions:
            edits = list(edits_of(region))
            wanted -= len(edits)
            yield region, edits


def compile_all(language, sources, folder):
    """The tree of each `(name, data)` that the compiler accepts. None if there is no compiler."""
    if language == "python":
        return {source: python_tree(source[1]) for source in sources}
    if language not in COMPILERS or not shutil.which(COMPILERS[language][0]):
        return None
    folder.mkdir()
    named = {f"F{number}{Path(source[0]).suffix}": source for number, source in enumerate(sources)}
    for name, (_, data) in named.items():
        (folder / name).write_bytes(data)
    lines = subprocess.check_output([*COMPILERS[language], folder], text=True).splitlines()
    return {named[name]: tree for name, tree in map(str.split, lines)}


def measure(language, files, wanted, folder):
    tally, open_edits = Counter(), []
    for region, edits in sample(files, wanted, random.Random(1)):
        tally["edits"] += len(edits)
        for edit, now in trusted_edits(region, edits):
            if is_rename(edit, region, now):
                tally["renames"] += 1
            else:
                open_edits.append((edit, outcome_by_list(edit, now)))
    sources = {(edit.file.path, data) for edit, _ in open_edits for data in (edit.file.data, edit.data)}
    trees = compile_all(language, sources, folder / language) or {}
    for edit, by_list in open_edits:
        before, after = (trees.get((edit.file.path, data)) for data in (edit.file.data, edit.data))
        outcome = by_list if before is None else outcome_by_compiler(before, after)
        tally[outcome] += 1
        if outcome == "false trust":
            print(edit)
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--edits", type=int, default=100_000)
    parser.add_argument("--only", nargs="+", help="languages")
    arguments = parser.parse_args()
    worker.is_inside = True  # the inputs are tiny, so none needs rehearsing in a bounded process
    by_language = source_files(arguments.folders, arguments.only)
    total = Counter({"false trust": 0})
    with scratch() as folder:
        for number, (language, files) in enumerate(by_language.items()):
            share = (arguments.edits - total["edits"]) / (len(by_language) - number)
            tally = measure(language, files, share, folder)
            print(language, dict(tally), flush=True)
            total.update(tally)
    report(dict(total))


if __name__ == "__main__":
    main()
