"""A file that gains a grammar keeps its memories, and one whose code is only a part of it is watched whole."""

import shutil
from pathlib import Path

import pytest

from icn.anchors.regions import SourceFile
from icn.languages import language_name
from icn.store.compatibility import opens_in_first_release

# Release cc55ffd, which had no grammar for these files, shared one memory on all of them and one on lines of each.
VOUCHED_AS_TEXT = Path(__file__).parent / "fixtures" / "vouched_as_text"
BASKET = """<script setup>
function total(n) { return n * 2 }
</script>
<template>
  <b class="sum">{{ total(1) }}</b>
</template>
<style>
b { color: red }
</style>
"""


def statuses(repo, memory_id):
    return [anchor["status"] for anchor in repo.memory(memory_id)["anchors"]]


def test_what_was_vouched_for_as_text_stays_active_until_it_changes(repo):
    files = [path for path in VOUCHED_AS_TEXT.iterdir() if path.is_file()]
    repo.write({path.name: path.read_text("utf-8") for path in files})
    shutil.copytree(VOUCHED_AS_TEXT / "events", repo.root / ".icn" / "events")
    repo.commit()
    ids = {it["kind"]: it["id"] for it in repo.call("memory", action="list")["memories"]}
    assert statuses(repo, ids["invariant"]) == statuses(repo, ids["warning"]) == ["ACTIVE"] * 5

    repo.write({path.name: "\n" + path.read_text("utf-8") for path in files})
    assert statuses(repo, ids["invariant"]) == statuses(repo, ids["warning"]) == ["ACTIVE"] * 5

    repo.write({path.name: path.read_text("utf-8").replace("2", "3") for path in files})
    assert statuses(repo, ids["invariant"]) == statuses(repo, ids["warning"]) == ["NEEDS_REVIEW"] * 5


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [('"sum"', '"tax"', ["Basket.vue", "Basket.vue:5-5"]), ("red", "blue", ["Basket.vue", "Basket.vue:7-9"])],
)
def test_the_markup_of_a_component_counts_for_its_file_and_lines_and_not_for_its_functions(repo, old, new, changed):
    repo.write({"Basket.vue": BASKET}).commit()
    places = ("Basket.vue", "Basket.vue:5-5", "Basket.vue:7-9")
    memories = {
        it: repo.call("record", summary=f"Keep {n}", files=[it])["primary_memory"] for n, it in enumerate(places)
    }
    memories["total"] = repo.remember("It doubles", "total")
    repo.replace("Basket.vue", old, new)
    assert [place for place, it in memories.items() if statuses(repo, it) != ["ACTIVE"]] == changed


def test_a_function_in_a_notebook_outlasts_a_run_and_a_torn_save_and_not_an_edit(repo):
    cell = '{"cells": [{"cell_type": "code", "outputs": [%s],\n"source": ["def fare(km):\\n", "  return km * 2"]}]}'
    repo.write({"study.ipynb": cell % ""}).commit()
    memory = repo.remember("It doubles", "fare")
    repo.write({"study.ipynb": cell[:60]})
    assert statuses(repo, memory) == ["NEEDS_REVIEW"]
    repo.write({"study.ipynb": cell % '\n{"text": ["4"]}\n'})
    assert statuses(repo, memory) == ["ACTIVE"]
    repo.replace("study.ipynb", "* 2", "* 3")
    assert statuses(repo, memory) == ["NEEDS_REVIEW"]


def test_a_shared_suffix_is_code_only_with_a_sign_of_its_language():
    assert language_name("a.inc", b"<?php f();") == "php"
    assert language_name("a.m", b'#import "a.h"') == "objc"
    assert language_name("a.inc", b"mov ax, 1") is language_name("a.m", b"function y = f(x)") is None


@pytest.mark.parametrize(
    ("path", "code", "opens"),
    [
        ("a.js", b"function f() {}", True),
        ("a.vue", b"<script>function f() {}</script>", False),
        ("a.go", b"package a\ntype T struct { size int }", False),
    ],
)
def test_the_first_release_is_kept_from_a_symbol_that_it_cannot_parse(path, code, opens):
    form = SourceFile(path, code).symbols[-1].snapshot().to_data()
    event = {
        "type": "verify",
        "vouchings": [{"memory_id": "m", "anchor_id": "a", "form_id": "f"}],
        "forms": {"f": form},
    }
    assert opens_in_first_release(event) == opens
