import os

import pytest

from icn.hooks.shell import Effects, selected_lines

ALL = list(range(1, 31))


@pytest.fixture
def effects(tmp_path):
    for name in ("a.py", "src/b c.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return lambda command: Effects(command, str(tmp_path))


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        ("cat a.py", ALL),
        ("cat *.py 2>/dev/null", ALL),
        ("cat < a.py 2>&1", ALL),
        ("head a.py", ALL[:10]),
        ("head -3 a.py", [1, 2, 3]),
        ("head -n 3 a.py", [1, 2, 3]),
        ("tail -n2 a.py", [29, 30]),
        ("tail -n +29 a.py", [29, 30]),
        ("sed -n '4,6p' a.py", [4, 5, 6]),
        ("sed -n -e 2p -e '29,$p' a.py", [2, 29, 30]),
        ("sed -n '1,2p;9,+1p' a.py", [1, 2, 9, 10]),
        ("sed -n '/def/,/^$/p' a.py", ALL),
        ("awk 'NR>=4 && NR<=5' a.py", [4, 5]),
        ("nl -ba a.py | sed -n '4,5p'", [4, 5]),
        ("head -20 a.py | tail -2", [19, 20]),
        ("# what's there?\nls\n(cd src && head -1 ../a.py)", [1]),
        ("bash -lc \"sed -n '3p' a.py\"", [3]),
        ("LC_ALL=C /bin/cat 'src/b c.py'", ALL),
    ],
)
def test_lines_that_a_command_prints(effects, command, lines):
    ((_, stages),) = effects(command).reads
    assert selected_lines(stages, 30) == lines
    assert effects(command).only_looks


@pytest.mark.parametrize("command", ["cat a.py | wc -l", "echo cat a.py", "cat gone.py", "cat 'a.py", "cat a.py > b"])
def test_commands_that_show_no_file(effects, command):
    assert effects(command).reads == []


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("sed -i.bak 's/a/b/' a.py", ["a.py"]),
        ("perl -pi -e 's/a/b/' a.py", ["a.py"]),
        ("cat > new.py <<'EOF'\nit's > x\ncat a.py\nEOF", ["new.py"]),
        ("echo x >>a.py", ["a.py"]),
        ("cp 'src/b c.py' a.py", ["a.py"]),
        ("python fix.py", []),
    ],
)
def test_files_that_a_command_writes(effects, command, names):
    found = effects(command)
    assert [os.path.basename(path) for path in found.writes] == names
    assert not found.only_looks and not found.reads
