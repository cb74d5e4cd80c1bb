"""Which file or namespace an import means: the one part of a language that is code.

A family's module here has `locate(project, importer, spec)` and, if modules nest, `child(project, module, name)`.
Both return a `Module`, or None for what is outside the repository. They read other files only through `project`.
Where no scope rule fits, `definers(project, path, name)` lists the files that a name not bound in `path` may mean.
"""

from __future__ import annotations

from typing import NamedTuple


class Module(NamedTuple):
    path: str = ""  # a file, which need not exist
    namespace: str | None = None  # or a namespace, which any number of files add to
    names: tuple[str, ...] = ()  # the way from there to something that is no file


LOST = Module()  # should be in the repository, but was not found: its calls are matched by name
