import os

from icn.worktree import stamps
from support.trees import needs_posix


def test_a_stamp_of_format_1_only_costs_a_reading(tmp_path):
    file = tmp_path / "a.py"
    file.write_bytes(b"one = 1\n")
    status = file.stat()
    released = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
    digest = stamps.digest_of(file.read_bytes())
    assert stamps.check(str(tmp_path), "a.py", released, digest) is not None
    file.write_bytes(b"two = 2\n")
    assert stamps.check(str(tmp_path), "a.py", released, digest) is None


@needs_posix
def test_an_edit_just_after_the_stamp_is_seen_though_it_keeps_size_and_mtime(tmp_path):
    file = tmp_path / "a.py"
    file.write_bytes(b"one = 1\n")
    os.utime(file, (1, 1))
    stamp, digest = stamps.stored_stamp(str(tmp_path), "a.py"), stamps.digest_of(file.read_bytes())
    file.write_bytes(b"two = 2\n")
    os.utime(file, (1, 1))
    assert stamps.check(str(tmp_path), "a.py", stamp, digest) is None
