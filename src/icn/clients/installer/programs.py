"""Find an installed program, and spell a line that runs it.

It never takes one from the working directory, which is a repository that may be anyone's. `shutil.which` looks there
first on Windows, and wherever PATH has an empty entry.
"""

import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

from icn.errors import IcnError


def find_program(name: str, *first: str) -> str | None:
    """In the `first` folders, and then on PATH."""
    endings = (".exe", ".cmd", ".bat") if os.name == "nt" else ("",)
    folders = filter(os.path.isabs, [*first, *os.get_exec_path()])
    paths = (Path(folder, name + ending).as_posix() for folder in folders for ending in endings)
    return next(filter(shutil.which, paths), None)


def installed_program(name: str) -> str:
    """The full path of one of this installation's commands. A client's PATH often lacks its folder."""
    beside = os.path.dirname(sys.argv[0])
    if not (found := find_program(name, sysconfig.get_path("scripts"), beside and os.path.abspath(beside))):
        raise IcnError(f"The command {name} was not found. Install ICN with pip, pipx or uv, then run setup again.")
    return found


def windows_line(words: list[str]) -> str:
    """A command that PowerShell, Git Bash and cmd all read alike. Paths have "/".

    To PowerShell a line that starts with a quote is a string, and its `&` would end the line in the others. So only
    the parts of a path that need it are quoted.
    """

    def quoted(part: re.Match[str]) -> str:
        if re.fullmatch(r"[\w.:-]+", part[0]):
            return part[0]
        return "".join(f"'{it}'" if it in "$`" else f'"{it}"' for it in re.findall(r"[$`]|[^$`]+", part[0]))

    return " ".join(re.sub(r"[^/]+", quoted, word) for word in words)
