"""File anchors follow renames and span anchors follow their text; both need review when their content changes."""

import pytest

CONFIG = "#: deploy.yml\nreplicas: 3\nimage: shop\nlimits:\n  memory: 512\n  cpu: 2\nregion: north\n"
CODE = """
    #: job.py
    def run(job):
        lock.acquire(job.id)
        result = job.work(timeout=30)
        lock.release(job.id)
        return result
"""


@pytest.mark.parametrize(
    ("after", "expect"),
    [
        (CONFIG.replace("shop\n", "shop  \r\n\n"), "ACTIVE deploy.yml 1.0"),
        (CONFIG.replace("deploy.yml", "ops/shop.yml"), "ACTIVE ops/shop.yml 0.9"),
        (CONFIG.replace("deploy.yml", "deploy.yaml"), "ACTIVE deploy.yaml 0.9"),
        (CONFIG.replace("3", "4"), "NEEDS_REVIEW deploy.yml"),
        (CONFIG.replace("  cpu", "cpu"), "NEEDS_REVIEW deploy.yml"),
        (CONFIG.replace("deploy.yml", "shop.yml").replace("3", "4"), "DRIFTED shop.yml"),
        ("#: other.yml\nname: unrelated\n", "ORPHANED deploy.yml"),
    ],
)
def test_file(check_cascade, after, expect):
    check_cascade(CONFIG, after, expect, on="deploy.yml")


def test_copy_of_a_file_that_was_there_is_not_its_new_name(check_cascade):
    copy = CONFIG.replace("deploy", "staging")
    check_cascade(CONFIG + copy, copy, "ORPHANED", on="deploy.yml")


def test_code_file_ignores_formatting(scene):
    story = scene(CODE, on="job.py")
    story.become(CODE.replace("(timeout=30)", "(timeout = 30,)  # slow")).expect("ACTIVE job.py 1.0")
    story.become(CODE.replace("30", "60")).expect("NEEDS_REVIEW job.py")


@pytest.mark.parametrize(
    ("after", "expect"),
    [
        (CODE.replace("    def", "    import os\n\n    def"), "ACTIVE job.py:4 1.0"),
        (CODE.replace("(timeout=30)", "(\n            timeout=30,  # slow\n        )"), "ACTIVE job.py:2 1.0"),
        (CODE.replace("return result", "return None"), "ACTIVE job.py:2 1.0"),
        (CODE.replace("job.py", "worker.py"), "ACTIVE worker.py:2 0.9"),
        (CODE.replace("30", "60"), "NEEDS_REVIEW job.py:2"),
        (CODE.replace("30)", "30).value"), "NEEDS_REVIEW job.py:2"),
        (CODE.replace("result = ", "pause()\n        result = "), "NEEDS_REVIEW job.py:2"),
        ("#: job.py\nprint(1)\n", "ORPHANED"),
        (
            "#: job.py\nprint(1)\n#: b.py\ndef f():\n  lock.acquire(job.id)\n  result = job.work(timeout=30)\n",
            "ACTIVE b.py:2",
        ),
    ],
)
def test_span_of_code(check_cascade, after, expect):
    check_cascade(CODE, after, expect, on="job.py:2-3")


def test_span_of_text(scene):
    story = scene(CONFIG, on="deploy.yml:3-5")
    story.become(CONFIG.replace("replicas", "name: a\nreplicas")).expect("ACTIVE deploy.yml:4")
    story.become(CONFIG.replace("512", "256")).expect("NEEDS_REVIEW deploy.yml:3")
    story.verify()
    story.expect("ACTIVE deploy.yml:3")


def test_blank_lines_carry_no_anchor_and_cost_no_memory(repo):
    repo.write({"a.py": "x = 1\n\n\ny = 2\n"})
    reply = repo.call("record", summary="Mind the gap", files=["a.py:2-3"])
    assert "blank" in str(reply["unresolved"])
    assert reply["memories"][0]["anchor_status"] == "UNANCHORED"


def test_span_of_comments(scene):
    code = "#: a.py\nx = 1\n# Never call this twice,\n# or the queue stalls.\ny = 2\n"
    story = scene(code, on="a.py:2-3")
    story.become(code.replace("x = 1", "x = 1\nz = 3")).expect("ACTIVE a.py:3")
    story.become(code.replace("Never", "Always")).expect("NEEDS_REVIEW a.py:2")


@pytest.mark.parametrize("line", [2, 5])
def test_copy_of_a_span_does_not_stand_in(check_cascade, line):
    code = "#: a.py\ndef one():\n    lock.take(key)\n    send(%s)\ndef two():\n    lock.take(key)\n    send(%s)\n"
    after = code % (("1", "0") if line == 2 else ("0", "1"))
    check_cascade(code % ("0", "0"), after, f"NEEDS_REVIEW a.py:{line}", on=f"a.py:{line}-{line + 1}")


@pytest.mark.parametrize(
    ("before", "after", "expect"),
    [
        ("#: a.yml\nreplicas: 3\n", "#: ops/b.yml\nreplicas: 3\n", "ACTIVE ops/b.yml 0.9"),
        ("#: a.py\nLIMIT = 3\n", "#: b.py\nLIMIT = 3\n", "ACTIVE b.py 0.9"),
        ("#: a.yml\nreplicas: 3\n#: twin.yml\nreplicas: 3\n", "#: twin.yml\nreplicas: 3\n", "ORPHANED"),
    ],
)
def test_a_file_of_one_line_follows_its_rename(check_cascade, before, after, expect):
    check_cascade(before, after, expect, on=before.split()[1])


def test_a_short_file_stays_followed_when_a_copy_appears(scene, repo):
    story = scene("#: a.yml\nreplicas: 3\n", on="a.yml")
    story.become("#: b.yml\nreplicas: 3\n").expect("ACTIVE b.yml")
    repo.commit()
    story.become("#: b.yml\nreplicas: 3\n#: c.yml\nreplicas: 3\n").expect("ACTIVE b.yml")


@pytest.mark.parametrize(
    "lines",
    ["# password=Xk9vQ2mLp7wZ\nconnect(host, port, user)\n", 'DSN = """\nhost=db\npassword=Xk9vQ2mLp7wZ\n"""\n'],
)
def test_span_keeps_the_lines_on_which_no_token_starts(scene, lines):
    code, last = f"#: a.py\nx = 1\n{lines}y = 2\n", 1 + lines.count("\n")
    story = scene(code, on=f"a.py:2-{last}")
    assert story.become(code.replace("x = 1", "x = 1\nz = 3")).expect("ACTIVE a.py:3")["end_line"] == last + 1
    story.become(code.replace("Xk9v", "Zk8v")).expect("NEEDS_REVIEW")
    story.verify()
    story.expect("ACTIVE a.py:2")
    story.become(code.replace("Xk9v", "Qk7v")).expect("NEEDS_REVIEW")


def test_span_is_never_anchored_to_another_of_very_many_copies(repo):
    repo.write({"a.txt": "".join(f"name: s{number}\nenabled: true\n" for number in range(260))}).commit()
    reply = repo.call("record", summary="It stays on", files=["a.txt:500-500"])
    assert "more lines" in reply["unresolved"][0]["reason"]
    assert reply["memories"][0]["anchors"] == []
    (anchor,) = repo.memory(repo.remember("This one too", "a.txt:499-500"))["anchors"]
    assert (anchor["status"], anchor["line"]) == ("ACTIVE", 499)
