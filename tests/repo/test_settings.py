from pathlib import Path

import pytest

from icn.errors import IcnError
from icn.repo import folders
from icn.repo.paths import inside
from icn.repo.settings import Settings, read_settings
from support.trees import needs_posix

CLEAN = 'project_id = "shop"\nexclude = ["vendor/"]\nguard = true\n'


@pytest.mark.parametrize(
    "saved", [CLEAN, "\ufeff" + CLEAN, CLEAN.replace("\n", "\r\n"), CLEAN.replace("project_id", "Project_ID")]
)
def test_settings_read_the_same_however_they_were_saved(repo, saved):
    assert read_settings(repo.write({".icn.toml": saved}).root) == Settings("shop", ("vendor/",), True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('project_id = "../../outside"', "project_id must be"),
        ('project_id = "/etc"', "project_id must be"),
        ("exclude = [1]", "exclude must be"),
        ('guard = "yes"', "guard must be"),
        ("guard = ", "not valid"),
        (b"\xff\xfe", "not valid"),
    ],
)
def test_bad_settings_are_refused_by_name(repo, text, cause):
    with pytest.raises(IcnError, match=cause):
        repo.write({".icn.toml": text}).call("workspace")


def test_an_unknown_setting_is_pointed_out(repo):
    assert "'exlude' is unknown" in repo.write({".icn.toml": "exlude = []"}).text("workspace")


def test_excluded_files_are_not_indexed(shop):
    before = shop.call("workspace")["index"]["symbols"]
    shop.write({".icn.toml": 'exclude = ["tests/"]'})
    assert shop.call("workspace")["index"]["symbols"] == before - 1


@needs_posix
@pytest.mark.parametrize("path", ["../x", "a/../../x", "..\\x", "/etc/passwd", "link/x"])
def test_paths_that_lead_outside_are_refused(repo, tmp_path, path):
    (repo.root / "link").symlink_to(tmp_path, target_is_directory=True)
    with pytest.raises(IcnError, match="outside"):
        inside(repo.root, path)


def test_paths_inside_take_either_slash(repo):
    assert {inside(repo.root, path) for path in ("a\\b.py", "./a/b.py", str(repo.root / "a/b.py"))} == {"a/b.py"}


@pytest.mark.parametrize(
    ("system", "variable", "expected"),
    [
        ("linux", "", ".local/share/infinite-code"),
        ("freebsd14", "XDG_DATA_HOME", "chosen/infinite-code"),
        ("darwin", "XDG_DATA_HOME", "Library/Application Support/InfiniteCode"),
        ("win32", "LOCALAPPDATA", "chosen/InfiniteCode"),
    ],
)
def test_each_system_has_its_data_folder(monkeypatch, system, variable, expected):
    variables, wanted = {variable or "OTHER": str(Path.home() / "chosen")}, str(Path.home() / expected)
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", system)
        found = folders.data_home(variables)
    assert found == wanted
