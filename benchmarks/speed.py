"""The cold index, a query, a query after an edit and a second worktree of Django, against only parsing its files.

`python benchmarks/speed.py 10` puts ten copies in the repository. `--model` adds what the usual model costs.
It needs a POSIX system to read peak memory.
"""

import argparse
import itertools
import os
import resource
import shutil
import sys
from pathlib import Path

import psutil
from harness import Server, median_ms, release, report, scratch_release, wait_for_vectors
from tree_sitter_language_pack import get_parser

from icn.meaning import enabling

TASKS = itertools.cycle(
    [
        "change how session cookies expire, what breaks?",
        "where are form errors collected",
        "make select_related skip deferred fields",
        "why are squashed migrations replaced",
        "add a new cache backend",
    ]
)
EDITED = "django/db/models/query.py"


def add_copies(repo, count):
    for number in range(count):
        for file in shutil.copytree(release("django", "5.2"), repo.root / f"more{number}").rglob("*.py"):
            with file.open("a") as text:
                print(f"\n# {number}", file=text)  # so that no two files are equal
    repo.commit("Add copies")


def parse_all(repo):
    parse = get_parser("python").parse
    for file in repo.root.rglob("*.py"):
        parse(file.read_bytes())


def edit_and_ask(repo, server):
    name = f"added_{os.urandom(3).hex()}"
    repo.write({EDITED: f"{repo.read(EDITED)}\n\ndef {name}(model):\n    return QuerySet(model)\n"})
    assert f" {name}(" in server.text("investigate", query=name)


def cost_of_model(repo):
    """Each question is new, or its vector would come from a cache."""

    def query_ms(server):
        return median_ms(lambda: server.text("investigate", query=f"{next(TASKS)} {next(numbers)}"), 25)

    numbers = itertools.count()
    with Server(repo.root) as server:
        server.open()
        by_words = query_ms(server)
        enabling.enable(enabling.USUAL)
        figures = {"vectors ready, s": round(median_ms(lambda: wait_for_vectors(server), 1) / 1000)}
        figures["query with the model / without"] = round(query_ms(server) / by_words, 2)
        return figures | {"server with the model, MB": psutil.Process(server.process.pid).memory_info().rss >> 20}


def main(copies, with_model):
    with scratch_release() as repo:
        add_copies(repo, copies - 1)
        parsing = median_ms(lambda: parse_all(repo), 1)
        with Server(repo.root) as server:
            times = {"cold index": median_ms(server.open, 1)}
        with Server(repo.root) as server:
            index = server.open()["index"]
            times["query"] = median_ms(lambda: server.text("investigate", query=next(TASKS)), 15)
            times["query after an edit"] = median_ms(lambda: edit_and_ask(repo, server), 5)
        stored = [path.stat().st_size for path in Path(os.environ["INFINITE_CODE_HOME"]).rglob("*")]
        repo.git("worktree", "add", "-q", str(repo.root.parent / "second"))
        with Server(repo.root.parent / "second") as server:
            times["second worktree"] = median_ms(server.open, 1)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        report(
            {"symbols": index["symbols"], "edges": index["edges"], "parsing alone, ms": parsing}
            | {f"{name}, ms": ms for name, ms in times.items()}
            | {f"{name} / parsing": round(ms / parsing, 3) for name, ms in times.items()}
            | {"largest process, MB": peak >> 20, "disk, MB": sum(stored) >> 20}
            | (cost_of_model(repo) if with_model else {})
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copies", type=int, nargs="?", default=1)
    parser.add_argument("--model", action="store_true", dest="with_model")
    main(**vars(parser.parse_args()))
