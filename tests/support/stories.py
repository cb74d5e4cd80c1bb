"""One symbol through a real record and each kind of edit: formatting, a renamed local, a move, and changes."""

from typing import NamedTuple


class Story(NamedTuple):
    path: str
    symbol: str
    code: str
    formatting: dict[str, str]
    changes: tuple[tuple[str, str], ...] = (("30", "60"), (" - ", " + "), ("send", "drop"), ("amount", "price"))


def replaced(code, edits):
    for old, new in edits.items():
        assert old in code
        code = code.replace(old, new)
    return code


def check_story(repo, story):
    repo.write({story.path: story.code})
    repo.commit()
    memory = repo.remember("It must hold", f"{story.path}::{story.symbol}", kind="invariant")

    def judged(files):
        repo.write(files)
        (anchor,) = repo.memory(memory)["anchors"]
        return anchor["status"], anchor["path"], anchor["symbol"], anchor["confidence"]

    assert judged({story.path: replaced(story.code, story.formatting)}) == ("ACTIVE", story.path, story.symbol, 1.0)
    if "total" in story.code:
        assert judged({story.path: story.code.replace("total", "due")}) == ("ACTIVE", story.path, story.symbol, 0.8)
    moved = f"lib/{story.path}"
    assert judged({story.path: "", moved: story.code}) == ("ACTIVE", moved, story.symbol, 0.9)
    for old, new in story.changes:
        assert judged({moved: replaced(story.code, {old: new})})[:3] == ("NEEDS_REVIEW", moved, story.symbol), old
        assert judged({moved: story.code})[0] == "NEEDS_REVIEW"
        repo.call("memory", action="verify", memory_id=memory, reason="Read it again")
        assert judged({})[0] == "ACTIVE"
