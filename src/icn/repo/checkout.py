"""One working copy of a repository, as a call sees it."""

from __future__ import annotations

import zlib
from dataclasses import field
from functools import cached_property
from pathlib import Path
from typing import Literal

from icn import git
from icn.records import dataclass
from icn.repo import folders
from icn.repo.settings import Settings

CheckoutState = Literal["PRESENT", "MISSING", "OFFLINE"]


@dataclass
class Checkout:
    root: Path  # absolute, with links resolved
    id: str
    repo_id: str
    name: str = ""  # the repository's
    branch: str = ""  # empty when detached, or without git
    is_git: bool = False
    state: CheckoutState = "PRESENT"
    archived: bool = False
    relative: str = ""  # why this repository is separate from one that it resembles
    settings: Settings = field(default_factory=Settings)
    notes: list[str] = field(default_factory=list)  # what the reply should say first

    @property
    def reachable(self) -> bool:
        return self.state == "PRESENT"

    @property
    def cache(self) -> Path:
        return Path(folders.cache_folder(self.repo_id, self.id))

    @property
    def index_folder(self) -> Path:
        """Under another `[languages]` setting, the same files make another index."""
        chosen = self.settings.languages
        return self.cache / f"languages-{zlib.crc32(repr(chosen).encode()):08x}" if chosen else self.cache

    @cached_property
    def head(self) -> str | None:
        return git.commit_id(self.root, "HEAD") if self.is_git else None
