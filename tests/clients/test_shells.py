"""Hook lines in the shells that clients run them with. PowerShell comes from PATH, or from .ci/install-clients."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from icn.clients.adapter import never_failing
from icn.clients.installer.edits import is_icn_hook
from icn.clients.installer.programs import windows_line

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in for icn is a shell script")


@pytest.fixture(params=["sh", "pwsh"])
def run(request, tmp_path):
    installed = Path(os.environ.get("ICN_TEST_CLIENTS", tmp_path), "powershell")
    shell = shutil.which(request.param) or shutil.which(request.param, path=installed / "bin")
    if not shell:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs pwsh on PATH, or micromamba so that .ci/install-clients can install it")
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    env = {"HOME": str(tmp_path), "PATH": os.defpath, **quiet}
    return lambda line: subprocess.run([shell, "-c", line], input="payload", env=env, capture_output=True, text=True)


def test_a_windows_line_gets_its_arguments_and_its_input(run, tmp_path):
    program = tmp_path / "Zoë O'Brien (R&D)/a$b`c/icn"
    program.parent.mkdir(parents=True)
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$@"; cat\n')
    program.chmod(0o755)
    arguments = ["hook", "--data", "C:/Users/Zoë O'Brien/$data"]
    line = never_failing(windows_line([str(program), *arguments]))

    assert run(line).stdout.splitlines() == [*arguments, "payload"]
    assert is_icn_hook(line)


def test_a_line_does_not_fail_where_icn_is_missing(run, tmp_path):
    done = run(never_failing(f"{tmp_path}/icn hook"))
    assert (done.returncode, done.stdout) == (0, "")
