"""The explorer on Django with 500 memories: its size, its time to be usable, and its frame time with 5,000 nodes.

Needs playwright, and chromium on PATH. A frame's time is the interval between animation frames while the view pans
and zooms, so it includes rasterising and cannot read below the display's 16.7 ms. The window is 1440 x 900.
"""

import ast
import random
import re
import statistics
import time

from harness import report, scratch_release

from icn.code.references import resolve_reference
from icn.knowledge.recording import Draft, record
from support.browser import Visit, chromium
from support.exchange import icn_explore
from support.explorer import serving

MEMORIES = 500
NODES = 5000
KINDS = ["invariant", "invariant", "warning", "decision", "decision", "failed_attempt", "bug_history", "rationale"]
COMMENT = re.compile(r"(?:^ *# .*\n)+", re.MULTILINE)

UNFOLD = """(count) => {
    for (const node of explorer.folding.shown) if (explorer.folding.shown.size < count) explorer.folding.unfold(node);
    explorer.arrange();
    explorer.stage.fit();
    explorer.stage.camera.glide(1);
}"""
FRAMES = """async (panning) => {
    const { stage } = explorer;
    const times = [];
    let fewest = Infinity;
    for (let i = 0; panning ? i < 180 : stage.layout.moving; i++) {
        if (panning) {
            stage.camera.pan(Math.cos(i / 6) * 2, Math.sin(i / 6));
            stage.camera.zoom(i % 60 < 30 ? 0.995 : 1 / 0.995);
        }
        stage.redraw();
        times.push(await new Promise(requestAnimationFrame));
        fewest = Math.min(fewest, stage.onScreen.length);
    }
    return [times.slice(1).map((time, i) => time - times[i]), fewest];
}"""


def commented_functions(root):
    """Each function that explains itself in a comment, with its longest one."""
    for path in sorted((root / "django").rglob("*.py")):
        source = path.read_text("utf-8")
        lines = source.splitlines(keepends=True)
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.FunctionDef):
                comments = COMMENT.findall("".join(lines[node.lineno : node.end_lineno]))
                text = " ".join(max(comments, key=len, default="").replace("#", " ").split())
                if len(text) > 60:
                    yield path.relative_to(root).as_posix(), node, text


def record_memories(repo, count):
    """Django's own comments stand in for claims. Afterwards the code under one in 25 is changed."""
    chance = random.Random(0)
    chosen = chance.sample(list(commented_functions(repo.root)), count)
    with repo.session() as call:
        ws, last_in_file = call.open(), {}
        for number, (path, function, text) in enumerate(chosen):
            summary, _, reasoning = text.partition(". ")
            draft = Draft(
                summary,
                chance.choice(KINDS),
                reasoning,
                severity="critical" if number % 25 == 0 else "",
                targets=[resolve_reference(ws.index, f"{path}:{function.lineno}")],
                caused_by=[last_in_file[path]] if path in last_in_file and number % 5 == 0 else [],
            )
            last_in_file[path] = record(ws, draft).memories[0].id
    for path, function, _ in sorted(chosen[1::25], key=lambda found: -found[1].end_lineno):
        lines = repo.read(path).splitlines(keepends=True)
        lines.insert(function.end_lineno, " " * function.body[0].col_offset + "return None\n")
        repo.write({path: "".join(lines)})


def frame_figures(name, page, *, panning):
    intervals, on_screen = page.evaluate(FRAMES, panning)
    return {
        f"{name}: nodes on screen": on_screen,
        f"{name}: median frame, ms": round(statistics.median(intervals), 1),
        f"{name}: 95th percentile, ms": round(statistics.quantiles(intervals, n=20)[-1], 1),
    }


def measure(file):
    with chromium() as browser:
        loads = []
        for _ in range(3):
            visit = Visit(browser, file.as_uri(), 1440, 900)
            loads.append(visit.page.evaluate("new Promise(requestAnimationFrame).then(() => performance.now())"))
            visit.page.close()
        figures = {
            "page, MB": round(file.stat().st_size / 1e6, 1),
            "usable after, s": round(statistics.median(loads) / 1000, 2),
        }
        page = Visit(browser, file.as_uri(), 1440, 900).page
        figures |= frame_figures("as opened", page, panning=True)
        page.evaluate(UNFOLD, NODES)
        figures |= frame_figures("unfolding", page, panning=False)
        return figures | frame_figures("unfolded", page, panning=True)


def measure_desk(url):
    """From Enter on a verification until the next doubt is shown."""
    with chromium() as browser:
        page, seconds = Visit(browser, url, 1440, 900).page, []
        page.keyboard.press("q")
        for _ in range(5):
            page.keyboard.press("v")
            start = time.perf_counter()
            page.keyboard.press("Enter")
            page.wait_for_function("!document.querySelector('#desk').open")
            seconds.append(time.perf_counter() - start)
        return {"settling one doubt, s": round(statistics.median(seconds), 2)}


def main():
    with scratch_release() as repo:
        record_memories(repo, MEMORIES)
        file, start = repo.root.parent / "graph.html", time.perf_counter()
        icn_explore(repo, "--no-serve", "-o", file)
        report({"making the page, s": round(time.perf_counter() - start, 1)} | measure(file))
        with serving(repo) as server:
            report(measure_desk(server.url))


if __name__ == "__main__":
    main()
