"""The files that a sparse checkout leaves off the disk. They are still the project's, and git still has them.

It prevents taking them for deleted, which would orphan their memories and let a change to them pass the gate.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from icn.repo.gitdir import git_folder


class LeftOut:
    """In an ordinary checkout it is empty, and costs no git process."""

    def __init__(self, root: str | Path, under: str = ".") -> None:
        self._root = Path(root)
        self.blobs: dict[str, str] = {}  # by path
        folder = git_folder(str(root))
        if folder and os.path.exists(os.path.join(folder, "info", "sparse-checkout")):
            from icn import git

            for entry in git.fields(self._root, "ls-files", "-z", "-t", "--stage", "--", under):
                facts, _, path = entry.partition("\t")
                tag, mode, blob, _ = facts.split()
                if tag == "S" and mode.startswith("100"):
                    self.blobs[path] = blob

    def __contains__(self, path: str) -> bool:
        return path in self.blobs and not os.path.lexists(self._root / path)

    def read(self, paths: Iterable[str]) -> dict[str, bytes]:
        """Of those that are left out, less any that a partial clone has not fetched."""
        wanted = {path: self.blobs[path] for path in paths if path in self}
        if not wanted:
            return {}
        from icn import git

        found = git.read_objects(self._root, sorted(set(wanted.values())))
        return {path: found[blob] for path, blob in wanted.items() if blob in found}
