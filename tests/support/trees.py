"""Everything about a folder that a checkpoint has to keep, in a form that can be compared."""

import os
import stat

import pytest

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs links, permissions, signals or ctime")


def contents(folder, skip=(".git", ".agit")):
    """Each file's (permissions, bytes) and each link's ("link", target), by relative path."""
    found = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name not in skip]
        for name in folders + files:
            path = os.path.join(parent, name)
            key, mode = os.path.relpath(path, folder).replace(os.sep, "/"), os.lstat(path).st_mode
            if stat.S_ISLNK(mode):
                found[key] = ("link", os.readlink(path))
            elif stat.S_ISREG(mode):
                with open(path, "rb") as file:
                    found[key] = (stat.S_IMODE(mode), file.read())
    return found
