"""Before/after fixtures for the cascade. A line that ends in `<- memory` marks the symbol that carries the memory."""

import re

from support.repos import split_files

MARK = re.compile(r" *(?:#|//) <- memory$", re.MULTILINE)


class Scene:
    """A repository with one memory in it."""

    def __init__(self, repo, before, *, on=None, commit=True):
        self.repo = repo
        files = split_files(before)
        self.paths = set(files)
        repo.write({path: MARK.sub("", text) for path, text in files.items()})
        if commit:
            repo.commit("Before")
        if on:
            self.id = repo.call("record", kind="invariant", summary="It must hold", files=[on])["primary_memory"]
        else:
            path, text = next((path, text) for path, text in files.items() if MARK.search(text))
            line = text.count("\n", 0, MARK.search(text).start()) + 1
            self.id = repo.remember("It must hold", f"{path}:{line}", kind="invariant")
        assert self.anchor()["status"] == "ACTIVE"

    def become(self, after):
        """Make the working tree hold these files and no others, without committing."""
        files = split_files(after)
        self.repo.write({path: None for path in self.paths - set(files) if (self.repo.root / path).exists()} | files)
        self.paths = set(files)
        return self

    def anchor(self, repo=None):
        (anchor,) = (repo or self.repo).memory(self.id)["anchors"]
        return anchor

    def status(self, repo=None):
        return self.anchor(repo)["status"]

    def verify(self, repo=None):
        (repo or self.repo).call("memory", action="verify", memory_id=self.id, reason="Read it again")

    def expect(self, expected):
        """`STATUS [path[::symbol][:line]] [confidence]`. Judging everything again must give the same answer."""
        anchor = self.anchor()
        status, *details = expected.split()
        assert anchor["status"] == status, anchor
        place = "::".join(filter(None, [anchor["path"], anchor["symbol"]]))
        for detail in details:
            assert detail in (place, f"{place}:{anchor['line']}", str(anchor["confidence"])), anchor
        self.repo.call("investigate", action="verify")
        again = self.anchor()
        assert again | {"reason": ""} == anchor | {"reason": ""}
        return anchor
