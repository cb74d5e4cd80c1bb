"""Score Python call edges against evidence that is not ICN's, on flask, click and rich.

Recall: of the direct calls between a package's own functions that are seen while its test suite runs, the share in
which the caller is among ICN's callers of the callee. Precision: of the package's `certain` call edges on whose call
site jedi has an opinion, the share that jedi agrees with. `--misses` prints every disagreement.
"""

import ast
import json
import os
import shutil
import subprocess
import sys
import venv
from collections import Counter, defaultdict
from contextlib import chdir, closing
from functools import cache

import jedi
from harness import CACHE, release, report, scratch
from written_calls import is_written_call

from icn.code.index import graph
from icn.code.index.code_index import CodeIndex
from icn.probe import tracing

PACKAGES = {"flask": ("3.0.0", "src/flask"), "click": ("8.1.7", "src/click"), "rich": ("14.3.3", "rich")}
RICH_REPOSITORY = "https://github.com/Textualize/rich"  # its source distribution has no tests
TEST_REQUIREMENTS = """pytest==7.4.4 werkzeug==3.0.1 jinja2==3.1.4 itsdangerous==2.2.0 blinker==1.8.2 click==8.1.7
    asgiref==3.8.1 python-dotenv==1.0.1 pygments==2.18.0 markdown-it-py==3.0.0 attrs==24.2.0
    typing-extensions==4.12.2"""
CALLED_THROUGH = {"class": ("__init__", "__new__"), "instance": ("__call__",)}


def source_tree(package, version):
    tree = CACHE / f"{package}-{version}"
    if package == "rich" and not tree.is_dir():
        subprocess.run(["git", "clone", "-q", "--depth=1", f"--branch=v{version}", RICH_REPOSITORY, tree], check=True)
    return release(package, version)


def test_environment():
    folder = CACHE / "call-graph-environment"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (folder / "complete").exists():
        venv.create(folder, with_pip=True, clear=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *TEST_REQUIREMENTS.split()], check=True)
        (folder / "complete").touch()
    return python


def traced_calls(root, package_folder, trace):
    """Pairs of (path, line), for caller and callee. The test suite runs only once; its trace is kept."""
    if not trace.exists():
        paths = [file.relative_to(root).as_posix() for file in (root / package_folder).rglob("*.py")]
        command = [test_environment(), "-m", "pytest", "-qq", "--tb=no", "tests"]
        with chdir(root):
            seen = tracing.trace(command, root, paths, os.environ | {"PYTHONPATH": str((root / package_folder).parent)})
        pairs = {(call.caller[:2], call.callee[:2]) for call in seen.calls if is_written_call(root, call)}
        trace.write_text(json.dumps(sorted(pairs)), "utf-8")
    return json.loads(trace.read_text("utf-8"))


def recall(index, calls):
    symbols = cache(lambda path: graph.symbols_in(index, path))
    callers = cache(lambda symbol: {item.symbol: item.certain for item in graph.callers(index, symbol)})
    pairs = {tuple(graph.innermost(symbols(path), line) for path, line in call) for call in calls}
    counts = Counter()
    for caller, callee in sorted(pairs, key=str):
        if caller and caller.kind in ("function", "method"):  # not a comprehension at the top level
            verdict = {True: "certain", False: "uncertain", None: "missed"}[callers(callee).get(caller)]
            counts[verdict] += 1
            if verdict == "missed":
                show(f"missed {caller.reference}:{caller.line} -> {callee.reference}")
    return counts


def precision(index, package_folder):
    python = str(test_environment())
    search_path = [
        str((index.root / package_folder).parent),
        *jedi.create_environment(python, safe=False).get_sys_path(),
    ]
    project = jedi.Project(index.root, environment_path=python, sys_path=search_path)
    counts = Counter()
    for path in index.files():
        if path.startswith(f"{package_folder}/") and path.endswith(".py"):
            script, sites = jedi.Script(path=index.root / path, project=project), call_sites(index.root / path)
            for caller in [graph.module_of(index, path), *graph.symbols_in(index, path)]:
                for edge in graph.callees(index, caller):
                    if edge.certain:
                        verdict = judge(index, project, script, sites[edge.site_line], edge.symbol)
                        counts[verdict] += 1
                        if verdict == "disputed":
                            show(f"disputed {path}:{edge.site_line} -> {edge.symbol.reference}")
    return counts


def call_sites(file):
    """By line: the last name of each callee or decorator, and its column."""
    sites, text = defaultdict(list), file.read_text("utf-8")
    lines = text.split("\n")
    for node in ast.walk(ast.parse(text)):
        for callee in [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", ()):
            column = len(lines[callee.end_lineno - 1].encode()[: callee.end_col_offset].decode())
            name = getattr(callee, "attr", None) or getattr(callee, "id", None)
            sites[callee.end_lineno].append((name, callee.end_lineno, column))
    return sites


def judge(index, project, script, sites, target):
    named = [site for site in sites if site[0] in target.name.split(".")[-2:]] or sites
    opinions = [opinion(index, project, script, line, column) for _, line, column in named]
    if any(target.reference in references for references in opinions):
        return "agreed"
    return "disputed" if opinions and all(opinions) else "undecided"


def opinion(index, project, script, line, column):
    """The definitions that jedi takes a call to run."""
    found = script.infer(line, column)
    found += [name for name in script.goto(line, column, follow_imports=True) if name.type in ("function", "class")]
    for name in list(found):
        if name.type in CALLED_THROUGH and (symbol := symbol_of(index, name)):
            found += special_methods(project, name.module_name, symbol.name, CALLED_THROUGH[name.type])
    known = [name for name in found if name.name not in ("NoneType", "Any", "Callable")]
    return {symbol.reference if (symbol := symbol_of(index, name)) else "outside" for name in known}


@cache
def special_methods(project, module, class_name, methods):
    texts = [f"import {module} as module\nmodule.{class_name}.{method}" for method in methods]
    return [name for text in texts for name in jedi.Script(text, project=project).goto()]


def symbol_of(index, name):
    if not (name.module_path and name.line and name.module_path.is_relative_to(index.root)):
        return None
    return graph.symbol_at(index, name.module_path.relative_to(index.root).as_posix(), name.line)


def show(line):
    if "--misses" in sys.argv:
        print(line)


def share(part, whole):
    return f"{100 * part / whole:.1f}% ({part} of {whole})"


def main():
    figures, seen, judged = {}, Counter(), Counter()
    for package, (version, folder) in PACKAGES.items():
        with scratch() as home:
            root = shutil.copytree(source_tree(package, version), home / package, ignore=shutil.ignore_patterns(".git"))
            with closing(CodeIndex(root, home / "index")) as index:
                index.refresh()
                calls = recall(index, traced_calls(root, folder, CACHE / f"{package}-{version}-calls.json"))
                edges = Counter() if "--recall-only" in sys.argv else precision(index, folder)
        seen, judged = seen + calls, judged + edges
        figures |= summary(package, calls, edges)
    report(figures | summary("all", seen, judged))


def summary(name, calls, edges):
    figures = {
        f"{name} recall": share(calls["certain"] + calls["uncertain"], calls.total()),
        f"{name} recall by certain edges": share(calls["certain"], calls.total()),
    }
    if edges:
        figures[f"{name} precision"] = share(edges["agreed"], edges["agreed"] + edges["disputed"])
        figures[f"{name} edges that jedi leaves open"] = edges["undecided"]
    return figures


if __name__ == "__main__":
    main()
