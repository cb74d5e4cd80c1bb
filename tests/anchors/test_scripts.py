"""A shell script with no suffix is code, though the stored source of its functions has no first line to say so."""

import pytest

from icn.anchors import fingerprints
from icn.anchors.regions import SourceFile
from icn.languages import language_name

FUNCTION = 'push() {\n  rsync -a --delete . "$1:app"\n  ssh "$1" restart\n}\n'
SCRIPT = f"#: bin/deploy\n#!/bin/sh\n{FUNCTION}"


@pytest.mark.parametrize(
    ("path", "first_line", "language"),
    [
        ("bin/deploy", "#!/bin/sh\n", "bash"),
        ("v1.2/deploy", "\ufeff#!/usr/bin/env -S bash -e\r\n", "bash"),
        ("bin/deploy", "#!/usr/bin/fish\n", None),
        ("bin/deploy", "#!/usr/bin/env shellcheck\n", None),
        ("deploy.txt", "#!/bin/sh\n", None),
        ("Makefile", "all:\n", None),
    ],
)
def test_which_files_are_scripts(path, first_line, language):
    assert language_name(path, first_line.encode()) == language


@pytest.mark.parametrize(
    ("after", "expect"),
    [
        (SCRIPT.replace("  ssh", "  # Last.\n    ssh"), "ACTIVE bin/deploy::push 1.0"),
        (SCRIPT.replace(" --delete", ""), "NEEDS_REVIEW bin/deploy::push"),
        (f"#: bin/deploy\n#!/bin/sh\n. lib.sh\n#: lib.sh\n{FUNCTION}", "ACTIVE lib.sh::push 0.9"),
        (SCRIPT.replace("push", "upload"), "ACTIVE bin/deploy::upload 0.8"),
    ],
)
def test_a_function_of_a_script_is_followed(check_cascade, after, expect):
    check_cascade(SCRIPT, after, expect, on="push")


def test_its_fingerprint_can_be_taken_again_from_the_stored_source():
    form = SourceFile("deploy", f"#!/bin/sh\n{FUNCTION}".encode()).symbols[0].snapshot()
    assert fingerprints.of_source("deploy", form.source, form.node, form.name_bytes).content == form.content
