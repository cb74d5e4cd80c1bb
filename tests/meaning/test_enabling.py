"""Choosing a model, and what happens when it or its vectors are broken."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from icn.errors import IcnError
from icn.meaning import enabling, model
from support.agent import Agent
from support.repos import HUMAN
from support.searching import found, recalled
from support.server import run_icn

LIBRARIES = {"numpy", "onnxruntime", "tokenizers", "huggingface_hub"}
WITHOUT_THE_EXTRA = f"import sys; sys.modules.update(dict.fromkeys({LIBRARIES})); import icn.launch as it; it.command()"


def icn(*args, cwd, start=("-X", "importtime", "-m", "icn"), stdin=""):
    return subprocess.run([sys.executable, *start, *args], cwd=cwd, input=stdin, capture_output=True, text=True)


def test_nothing_of_it_is_imported_or_made_until_it_is_enabled(project, data_home):
    rule = project.remember("Never retry a charge", "charge")
    prompt = json.dumps(Agent(project).payload("UserPromptSubmit", prompt="retry a charge"))
    for done in icn("investigate", "retry a charge", cwd=project.root), icn("hook", cwd=project.root, stdin=prompt):
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert rule in done.stdout and "sqlite3" in imported and not imported & LIBRARIES
    assert project.call("workspace")["index"]["vectors"] == "off"
    assert not [*data_home.glob("model*"), *data_home.rglob("vectors*")]


def test_enabling_without_the_extra_says_how_to_get_it(project, data_home, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(IcnError, match=r"needs onnxruntime.*\[semantic\]"):
        enabling.enable(enabling.USUAL)
    assert not list(data_home.glob("model*"))


def test_the_commands(project, model_folder):
    def say(*args):
        return run_icn("model", *args, cwd=project.root).stdout

    assert "Enabled" in say("enable", str(model_folder))
    assert f"{model_folder} is enabled, and works" in say("status")
    assert "off" in say("disable") and "off" in say("status")
    assert project.git("status", "--short") == ""


def test_it_leaves_no_telemetry_in_the_home_folder(project, model_folder, monkeypatch):
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI"):
        monkeypatch.delenv(name, raising=False)
    assert "Enabled" in icn("model", "enable", str(model_folder), cwd=project.root).stdout
    assert list(Path.home().rglob("*onnxruntime*")) == []


def test_a_bad_choice_leaves_the_earlier_one(enabled, model_folder, tmp_path):
    (shutil.copytree(model_folder, tmp_path / "cut") / "onnx/model_quantized.onnx").write_bytes(b"cut short")
    for choice, cause in (tmp_path, "no ONNX model"), ("./nowhere", "neither a folder"), (tmp_path / "cut", "loaded"):
        with pytest.raises(IcnError, match=cause):
            enabling.enable(str(choice))
    assert model.chosen() == enabled


@pytest.mark.parametrize("fault", ["missing", "damaged", "setting"])
def test_a_broken_model_falls_back_to_words_and_says_so(project, model_folder, tmp_path, data_home, fault):
    weights = shutil.copytree(model_folder, tmp_path / "copy") / "onnx/model_quantized.onnx"
    enabling.enable(str(tmp_path / "copy"))
    if fault == "missing":
        weights.unlink()
    else:
        (weights if fault == "damaged" else data_home / "model.json").write_text("[1")
    rule = project.remember("Never retry a charge", "charge")

    assert recalled(project, "retry a charge") == [rule]
    assert rule in Agent(project).send("UserPromptSubmit", prompt="retry a charge")
    assert project.call("workspace")["index"]["vectors"] == "off"
    for text in project.text("investigate", query="charge"), project.text("workspace"):
        assert "falls back to words" in text and "icn model enable" in text


def test_an_enabled_model_outlives_the_extra(project, enabled):
    done = icn("investigate", "charge", cwd=project.root, start=("-c", WITHOUT_THE_EXTRA))
    assert "billing.py" in done.stdout and "[semantic]" in done.stdout


def test_damaged_vectors_are_made_again(project, enabled, ready, data_home):
    ready(project)
    with closing(sqlite3.connect(path := next(data_home.rglob("vectors-*.db")))) as file:
        file.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    path.write_bytes(b"damaged" * 1000)
    assert found(project, "resize an image")[0] == "thumbnail"
    ready(project)
    assert found(project, "make a photo smaller")[0] == "thumbnail"


def test_an_erased_memory_leaves_no_vector(project, enabled, ready, data_home):
    secret = project.remember("The launch is in March")
    ready(project)
    with closing(sqlite3.connect(next(data_home.rglob("vectors-*.db")))) as file:
        made = [vector for (vector,) in file.execute("SELECT vector FROM vectors WHERE subject != 'code'")]
    project.call("workspace", HUMAN, action="purge", memory_id=secret, confirm=True)
    left = b"".join(path.read_bytes() for path in data_home.rglob("vectors-*"))
    assert made and not any(vector[:64] in left for vector in made)
