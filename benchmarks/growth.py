"""Work that must not grow faster than its input, in CPU time of the whole command and its children.

`python benchmarks/growth.py [untracked] [spans] [renames]`. It needs a POSIX system to count the children's time.
"""

import os
import subprocess
import sys

from harness import Repo, report, scratch

from icn.clients.installer.programs import installed_program


def cpu_seconds(repo, *arguments):
    before = os.times()
    done = subprocess.run([installed_program("icn"), *arguments], cwd=repo.root, capture_output=True, check=True)
    return sum(os.times()[2:4]) - sum(before[2:4]), done.stdout.decode()


def ratio(larger, smaller):
    return f"{larger / smaller:.1f}x ({larger:.2f} s against {smaller:.2f} s)"


def untracked(folder):
    """Each of the 10,000 other functions is a twin of the anchored one, which is the dearest case."""

    def record(summary):
        cpu_seconds(repo, "workspace")
        return cpu_seconds(repo, "record", summary, "--symbol", "a.py::f")[0]

    repo = Repo.create(folder / "untracked")
    repo.write({"a.py": "def f(a):\n    return g(a, 1) + h(a)\n"})
    repo.commit()
    twin = "def f{0}_{1}(a):\n    return g(a, {1}) + h(a)\n"
    repo.write({f"vendor/m{n}.py": "".join(twin.format(n, k) for k in range(20)) for n in range(500)})
    loose = record("One")
    repo.commit()
    return {"record beside 500 untracked files, against committed (target 1.5x)": ratio(loose, record("Two"))}


def spans(folder):
    def record_and_judge(count):
        repo = Repo.create(folder / f"spans{count}")
        text = "".join(f"def step{n}(job):\n    job.send('part{n}', {n})\n    return job\n" for n in range(count))
        repo.write({"steps.py": text})
        repo.commit()
        files = [f"--file=steps.py:{3 * n + 2}-{3 * n + 3}" for n in range(count)]
        recording, _ = cpu_seconds(repo, "record", "Each part is sent once", *files)
        repo.write({"steps.py": f"import os\n{text}"})
        judging, listed = cpu_seconds(repo, "memory", "--anchor-status", "ACTIVE")
        assert "Each part is sent once" in listed
        return recording, judging

    pairs = zip(("recording", "judging"), record_and_judge(400), record_and_judge(100), strict=True)
    return {f"{work} 400 spans in a file, against 100 (target 5x)": ratio(*times) for work, *times in pairs}


def renames(folder):
    def judge(count):
        repo = Repo.create(folder / f"renames{count}")
        function = "def {1}_{0}(order):\n    total = price(order, 'item{0}') * {0}\n{2}    return charge(total)\n"
        repo.write({"billing.py": "".join(function.format(n, "bill", "") for n in range(count))})
        repo.commit()
        cpu_seconds(repo, "record", "Charged once", *(f"--symbol=billing.py::bill_{n}" for n in range(count)))
        repo.write({"billing.py": "".join(function.format(n, "invoice", "    audit()\n") for n in range(count))})
        seconds, listed = cpu_seconds(repo, "memory")
        assert "DRIFTED" in listed or "ORPHANED" in listed
        return seconds

    return {"800 functions renamed and edited, against 400 (target 3x)": ratio(judge(800), judge(400))}


def main(chosen):
    with scratch() as folder:
        cases = [case for case in (untracked, spans, renames) if not chosen or case.__name__ in chosen]
        report({measure: figure for case in cases for measure, figure in case(folder).items()})


if __name__ == "__main__":
    main(sys.argv[1:])
