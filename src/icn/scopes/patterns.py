"""Match paths against patterns as in `.gitignore`.

A hook cannot afford to import `pathspec`, or to compile every pattern at each read. So a pattern has a key that
each of its matches also has, and only the patterns with one of a path's keys are tried.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_ANY = "*"


def is_wild(text: str) -> bool:
    return any(letter in text for letter in "*?[\\")


def escaped(path: str) -> str:
    """The pattern for a path that may itself hold brackets or stars."""
    text = "".join(f"\\{letter}" if is_wild(letter) else letter for letter in path)
    return f"\\{text}" if text.startswith("!") else text


def key(pattern: str) -> str:
    """Its last plain name, or else the ending of its last name."""
    names = pattern.strip("/").split("/")
    _, dot, ending = names[-1].rpartition(".")
    otherwise = f"*.{ending}" if dot and not is_wild(ending) and "]" not in ending else _ANY
    return next((name for name in reversed(names) if not is_wild(name)), otherwise)


def plain_text(pattern: str) -> str:
    """The longest stretch that every matching path spells just so. Looking for it is far quicker than `matches`."""
    stretches = pattern.partition("[")[0].partition("\\")[0].replace("?", "*").split("*")
    return max((stretch.strip("/") for stretch in stretches), key=len)


def keys_of_path(path: str) -> set[str]:
    names = path.split("/")
    return {_ANY, *names, *(f"*.{name.rpartition('.')[2]}" for name in names if "." in name)}


def selects(patterns: Sequence[str], path: str) -> bool:
    """The last pattern that matches decides. Exclusions that stand alone are taken from all files."""
    for pattern in reversed(patterns):
        if matches(pattern.removeprefix("!"), path):
            return not pattern.startswith("!")
    return bool(patterns) and all(pattern.startswith("!") for pattern in patterns)


def matches(pattern: str, path: str) -> bool:
    """The file, or a folder that holds it."""
    wanted, names = pattern.strip("/").split("/"), path.split("/")
    if "/" not in pattern.rstrip("/"):
        wanted.insert(0, "**")
    if wanted[-1] == "**":
        wanted[-1] = "*"
    reached = {0}  # how many of the names the pattern so far can have used
    for part in wanted:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        elif not (reached := {at + 1 for at in reached if at < len(names) and _fits(part, names[at])}):
            return False
    return not pattern.endswith("/") or min(reached) < len(names)


def _fits(part: str, name: str) -> bool:
    if not is_wild(part):
        return part == name
    if part[0] == "*" and not is_wild(part[1:]):
        return name.endswith(part[1:])
    import re
    from fnmatch import fnmatchcase

    spelt = re.sub(r"\\([*?[])|\\(.)|\[\^", lambda found: f"[{found[1]}]" if found[1] else found[2] or "[!", part)
    return fnmatchcase(name, spelt)
