"""An anchor that is flagged too often gets advice, and is never narrowed by itself."""

import pytest

APP = "class App:\n    timeout = 30\n    build = {0}\n\n\nclass Calm:\n    size = 1\n\n\ndef run():\n    return {0}\n"


@pytest.fixture
def busy(repo):
    for number in range(6):
        files = {"app.py": APP.format(number), "a.toml": f"[t]\nstrict = true\nn = {number}\n", "NEWS": f"{number}\n"}
        repo.write(files).commit()
    return repo


@pytest.mark.parametrize(
    ("reference", "finer"),
    [
        ("App", ["app.py::App.timeout"]),
        ("a.toml", ["a.toml::t.strict"]),
        ("a.toml::t", ["a.toml::t.strict"]),
        ("NEWS", []),
    ],
)
def test_record_names_the_finer_reference_and_the_scope(busy, reference, finer):
    reply = busy.call("record", summary="The timeout is strict", symbols=[reference])
    (noisy,) = reply["noisy"]
    (anchor,) = reply["memories"][0]["anchors"]
    assert (noisy["finer"], noisy["applies_to"]) == (finer, [anchor["path"]])
    assert noisy["reason"] == "changed in 6 of the last 100 commits"
    assert noisy["anchor"].endswith(reference)


@pytest.mark.parametrize("reference", ["Calm", "run", "App.timeout", "a.toml::t.n"])
def test_nothing_is_said_of_what_is_quiet_or_has_nothing_finer(busy, reference):
    assert "Noisy" not in busy.text("record", summary="The timeout is strict", symbols=[reference])


def test_review_advises_once_a_memory_was_verified_again_and_again(repo):
    repo.write({"app.py": APP.format(0)}).commit()
    memory = repo.remember("The timeout is in seconds", "App", kind="invariant")
    for number in (1, 2, 3):
        assert "Noisy" not in repo.text("memory", action="review")
        repo.write({"app.py": APP.format(number)})
        repo.call("memory", action="verify", memory_id=memory, reason="Still seconds")
    assert "verified after each of 3 changes. It names: app.py::App.timeout." in repo.text("memory", action="review")
    repo.call("memory", action="reanchor", memory_id=memory, symbol="App.timeout")
    assert "Noisy" not in repo.text("memory", action="review")


def test_a_function_is_questioned_only_while_it_is_flagged_again(repo):
    repo.write({"app.py": APP.format(0)}).commit()
    memory = repo.remember("It returns a number", "run", kind="invariant")
    for number in (1, 2, 3):
        repo.write({"app.py": APP.format(number)})
        repo.call("memory", action="verify", memory_id=memory, reason="Still a number")
    assert "Noisy" not in repo.text("memory", action="review")
    repo.write({"app.py": APP.format(4)})
    assert "app.py::run was verified after each of 3 changes" in repo.text("memory", action="review")
