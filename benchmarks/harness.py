"""What the benchmarks share: a PyPI release as a scratch repository, a scratch data folder, and the real server.

Run a benchmark from the clone, with ICN installed: `python benchmarks/NAME.py`.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from icn.languages import language_name
from support.repos import Repo
from support.server import Server

__all__ = ["Repo", "Server", "median_ms", "release", "report", "scratch", "scratch_release", "source_files"]

CACHE = Path(os.environ.get("ICN_BENCHMARK_CACHE", Path.home() / ".cache" / "icn-benchmarks"))


def release(package, version):
    """The unpacked source distribution, downloaded once. Copy it before changing it."""
    tree = CACHE / f"{package}-{version}"
    if not tree.is_dir():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", package]
            subprocess.run([*pip, "--dest", folder, f"{package}=={version}"], check=True)
            with tarfile.open(next(Path(folder).glob("*.tar.gz"))) as archive:
                archive.extractall(Path(folder, "unpacked"), filter="data")
            next(Path(folder, "unpacked").iterdir()).rename(tree)
    return tree


@contextmanager
def scratch():
    """A temporary folder, with ICN's data inside it for this process and its children."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["INFINITE_CODE_HOME"] = str(Path(folder, "data"))
        yield Path(folder).resolve()


@contextmanager
def scratch_release(package="django", version="5.2"):
    """The release, committed to a repository of its own."""
    with scratch() as folder:
        repo = Repo.create(folder / package)
        shutil.copytree(release(package, version), repo.root, dirs_exist_ok=True)
        repo.commit(f"{package} {version}")
        yield repo


def source_files(folders, languages=None):
    """By language, the files of up to 30 KB in these folders; the languages with the fewest come first."""
    found = {}
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        language = language_name(path.name)
        if language and language in (languages or [language]) and path.is_file() and path.stat().st_size <= 30_000:
            found.setdefault(language, []).append(path)
    return dict(sorted(found.items(), key=lambda entry: len(entry[1])))


def wait_for_vectors(server):
    while server.open()["index"].get("vectors") == "building":
        time.sleep(1)


def median_ms(work, times=15):
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return round(1000 * statistics.median(seconds), 1)


def report(figures):
    for measure, figure in figures.items():
        print(f"{measure:44} {figure}")
    print(json.dumps(figures))
