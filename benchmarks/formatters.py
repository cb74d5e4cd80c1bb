"""False alarms: run the real formatters over real code, and count the symbols whose memories would be flagged.

`python benchmarks/formatters.py FOLDER… [--files 60]`. It uses those of ruff, prettier, gofmt and rustfmt that are
installed. Most code is formatted already, so each is given a narrow line and its other choice of quotes or indent.
"""

import argparse
import random
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from harness import report, scratch, source_files

from icn.anchors.cascade import judge
from icn.anchors.changes import FileChange, TreeChanges
from icn.anchors.regions import SourceFile

PRETTIER = "prettier --write --no-config --print-width 60 --tab-width 4 --log-level silent"
FORMATTERS = {
    "python": "ruff format --quiet --isolated --line-length 60 --config format.quote-style='single'",
    "javascript": PRETTIER,
    "typescript": PRETTIER,
    "tsx": PRETTIER,
    "go": "gofmt -w",
    "rust": "rustfmt --edition 2021 --config max_width=70,hard_tabs=true",
}


def measure(command, files, folder):
    """gofmt has no choices, so every Go file first loses its indentation."""
    folder.mkdir()
    originals = {}
    for number, path in enumerate(files):
        data = path.read_bytes()
        copy = folder / f"f{number}_{path.name}"
        originals[copy] = data.replace(b"\n\t", b"\n") if command.startswith("gofmt") else data
        copy.write_bytes(originals[copy])
    # rustfmt follows `mod x;`, and gives up on all its files if one is missing.
    for batch in ([copy] for copy in originals) if command.startswith("rustfmt") else [originals]:
        subprocess.run([*command.split(), *batch], check=False, capture_output=True)
    tally = Counter()
    for copy, data in originals.items():
        before, after = SourceFile(copy.name, data), SourceFile(copy.name, copy.read_bytes())
        tree = TreeChanges({copy.name: FileChange(copy.name, before, after)})
        for region in before.symbols if after.data != data else ():
            verdict = judge([region.snapshot()], None, tree)
            tally["symbols"] += 1
            if verdict.status != "ACTIVE" or verdict.region.hidden != region.hidden:
                tally["flagged"] += 1
                print(f"{region.place}: {verdict.reason}")
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--files", type=int, default=60, help="of each language")
    parser.add_argument("--only", nargs="+", default=list(FORMATTERS), help="languages")
    arguments = parser.parse_args()
    total = Counter()
    with scratch() as folder:
        for language, files in source_files(arguments.folders, arguments.only).items():
            if shutil.which(FORMATTERS[language].split()[0]):
                chosen = random.Random(1).sample(files, min(arguments.files, len(files)))
                tally = measure(FORMATTERS[language], chosen, folder / language)
                print(language, dict(tally), flush=True)
                total.update(tally)
    report({**total, "flagged, %": round(100 * total["flagged"] / total["symbols"], 2)})


if __name__ == "__main__":
    main()
