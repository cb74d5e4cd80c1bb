"""`icn probe` as a user runs it, on calls that no reading of the source could find."""

import os
import signal
import subprocess
import sys

import pytest

PROJECT = """
    #: jobs.py
    import contextlib


    def on_pay():
        return "paid"


    def on_refund():
        return "refunded"


    def dispatch(event):
        handler = globals()["on_" + event]
        return handler()


    def leave(event):
        with contextlib.ExitStack() as stack:
            stack.callback(globals()["on_" + event])
    #: test_jobs.py
    import threading

    import jobs


    def test_pay():
        assert jobs.dispatch("pay") == "paid"


    def test_refund():
        thread = threading.Thread(target=jobs.dispatch, args=["refund"])
        thread.start()
        thread.join()
"""
PAY = "import jobs; jobs.dispatch('pay')"
PYTHON = getattr(sys, "_base_executable", sys.executable)  # outside the environment that has ICN


@pytest.fixture
def jobs(repo):
    repo.write(PROJECT).write({".gitignore": "__pycache__\n"}).commit()
    return repo


def probe(repo, *command, **options):
    words = [sys.executable, "-m", "icn", "probe", "--", *command]
    return subprocess.run(words, cwd=repo.root, capture_output=True, text=True, **options)


def observed(repo, symbol, key="callers"):
    return [it["symbol"] for it in repo.call("investigate", action="symbol", symbol=symbol)[key] if it.get("observed")]


def test_a_call_is_kept_until_its_callers_code_changes(jobs):
    assert jobs.call("investigate", action="symbol", symbol="on_pay")["callers"] == []
    assert "kept 1 call," in probe(jobs, PYTHON, "-c", PAY).stderr
    assert observed(jobs, "dispatch", "callees") == ["on_pay"]
    assert "jobs.py:14 dispatch (observed)" in jobs.text("investigate", action="symbol", symbol="on_pay")

    jobs.replace("jobs.py", '"paid"', '"settled"').replace("jobs.py", "import c", "import os\nimport c")
    jobs.replace("jobs.py", "return handler()", "return handler( )  # by name").call("workspace", action="reindex")
    (caller,) = jobs.call("investigate", action="symbol", symbol="on_pay")["callers"]
    assert (caller["observed"], caller["certain"], caller["call_line"]) == (True, True, 15)

    jobs.replace("jobs.py", '"on_" + event]\n', '"at_" + event]\n')
    assert observed(jobs, "on_pay") == observed(jobs, "dispatch", "callees") == []
    jobs.replace("jobs.py", '"at_"', '"on_"')
    assert observed(jobs, "on_pay") == ["dispatch"]


def test_each_function_gets_the_tests_that_ran_it_in_workers_and_threads(jobs):
    done = probe(jobs, sys.executable, "-m", "pytest", "-q", "-n", "2", "-p", "no:cacheprovider")
    assert (done.returncode, "2 passed" in done.stdout) == (0, True)
    assert observed(jobs, "on_pay", "tests") == ["test_pay"]
    assert observed(jobs, "on_refund", "tests") == ["test_refund"]
    assert [it["observed"] for it in jobs.call("investigate", action="why", symbol="on_pay")["tests"]] == [True]

    jobs.replace("test_jobs.py", 'dispatch("pay") == "paid"', 'dispatch("refund")')
    assert (observed(jobs, "on_pay", "tests"), observed(jobs, "on_pay")) == ([], ["dispatch"])


def test_runs_add_up_and_a_call_through_a_library_is_not_certain(jobs):
    child = "import jobs, os; jobs.leave('pay'); os._exit(0)"
    probe(jobs, PYTHON, "-c", PAY)
    probe(jobs, PYTHON, "-c", f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])")
    callers = jobs.call("investigate", action="symbol", symbol="on_pay")["callers"]
    assert [(it["symbol"], it["certain"], it["observed"]) for it in callers] == [
        ("dispatch", True, True),
        ("leave", False, True),
    ]


def test_streams_exit_code_and_the_users_sitecustomize_pass_through(jobs, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("GREETING = 'mine'\n")
    script = (
        f"{PAY}; import sitecustomize, sys; print(sitecustomize.GREETING, input()); sys.stderr.write('e\\n'); exit(7)"
    )
    done = probe(jobs, PYTHON, "-c", script, input="typed", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, done.stdout, done.stderr.splitlines()[0]) == (7, "mine typed\n", "e")
    assert observed(jobs, "on_pay") == ["dispatch"]
    assert jobs.git("status", "--porcelain") == ""


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signals")
def test_a_killed_command_loses_no_call(jobs):
    done = probe(jobs, PYTHON, "-c", f"{PAY}; import os; os.kill(os.getpid(), 9)")
    assert (done.returncode, observed(jobs, "on_pay")) == (128 + signal.SIGKILL, ["dispatch"])


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        (["no-such-program"], 127, "Cannot run 'no-such-program'"),
        ([], 2, "Missing argument"),
        (["git", "status"], 0, "no Python process was traced"),
        ([PYTHON, "-c", f"{PAY}; open('jobs.py', 'a').write('x = 1')"], 0, "kept 0 calls"),
        ([PYTHON, "-c", "import sys; sys.setprofile(None)"], 0, "stopped the tracer early"),
    ],
)
def test_it_says_why_it_kept_nothing(jobs, command, code, words):
    done = probe(jobs, *command)
    assert (done.returncode, words in done.stderr) == (code, True), done.stderr


def test_damaged_observations_are_dropped(jobs, data_home):
    probe(jobs, PYTHON, "-c", PAY)
    next(data_home.rglob("observed.db")).write_bytes(b"not a database" * 100)
    assert observed(jobs, "on_pay") == []
    probe(jobs, PYTHON, "-c", PAY)
    assert observed(jobs, "on_pay") == ["dispatch"]
