"""A real headless Neovim, set up with the lines of docs/editors.md."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

from support.optional import missing

HERE = Path(__file__).parent


def test_a_rule_is_read_doubted_and_verified_in_neovim(repo, rule, tmp_path):
    program = shutil.which("nvim") or missing("Neovim is not installed")
    repo.remember("Money is never a float", kind="invariant", applies_to=["*.py"], forbid="float($$$)")
    page = (HERE.parents[1] / "docs/editors.md").read_text("utf-8")
    (tmp_path / "init.lua").write_text(page.partition("```lua\n")[2].partition("```")[0])
    shutil.copy(HERE / "session.lua", tmp_path)
    search_path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    subprocess.run(
        [program, "--headless", "-n", "-i", "NONE", "-u", tmp_path / "init.lua", "-S", tmp_path / "session.lua"],
        cwd=repo.root,
        env=os.environ | {"PATH": search_path, "SEEN": str(tmp_path / "seen.json")},
        stdin=subprocess.DEVNULL,
        check=True,
        timeout=600,
    )
    seen = json.loads((tmp_path / "seen.json").read_text("utf-8"))
    assert seen.get("failure") is None
    assert (
        seen["trusted"] == seen["verified"] == {"line": 5, "message": "Never retry a payment (high invariant, ACTIVE)"}
    )
    assert "Never retry a payment" in seen["hover"]
    assert (seen["violated"]["line"], seen["violated"]["message"][:22]) == (2, "Money is never a float")
    assert "ACTIVE" not in seen["doubted"]["message"]
    assert repo.call("memory", action="get", memory_id=rule)["memory"]["history"][-1]["authority"] == "human"
