"""Read a checkout's `.icn.toml`.

The file comes with a clone, so it is data from a stranger: it can narrow what is indexed and name the project,
but its project id never becomes a path, and it cannot turn sharing on.
"""

from __future__ import annotations

import re
from pathlib import Path

from icn.errors import IcnError
from icn.limits import TEXT_FIELD_BYTES
from icn.records import dataclass

FILE_NAME = ".icn.toml"
_PROJECT_ID = re.compile(r"\w[\w.-]{0,99}")
_SUFFIX = re.compile(r"(?:\*?\.)?([\w+-]+(?:\.[\w+-]+)*)")
_EXPECTED = {
    "project_id": 'a name of letters, digits, ".", "_" and "-", such as "billing-api"',
    "exclude": 'a list of patterns, such as ["vendor/"]',
    "guard": "true or false",
    "languages": 'a table that gives each suffix, in quotes, a language, such as ".module" = "php"',
}


@dataclass(frozen=True, slots=True)
class Settings:
    project_id: str = ""
    exclude: tuple[str, ...] = ()  # patterns as in .gitignore
    guard: bool = False
    languages: tuple[tuple[str, str], ...] = ()  # a suffix without its dot, and what it is to be read as
    unknown: tuple[str, ...] = ()  # misspelt, or meant for a later version


def read_settings(root: Path) -> Settings:
    path = root / FILE_NAME
    if not path.is_file():
        return Settings()
    if not path.resolve().is_relative_to(root):
        raise IcnError(f"{path} is a link that leads outside the repository. Replace it with a file.")
    if path.stat().st_size > TEXT_FIELD_BYTES:
        raise IcnError(f"{path} is larger than 100 KB, the limit for settings. Shorten it.")
    import tomllib  # late: most repositories have no settings

    try:
        values = {key.lower(): value for key, value in tomllib.loads(path.read_text("utf-8-sig")).items()}
    except (ValueError, RecursionError) as error:
        raise IcnError(f"{path} is not valid UTF-8 TOML: {error}. Mend it or remove it.") from error

    project_id, exclude, guard = values.get("project_id", ""), values.get("exclude", []), values.get("guard", False)
    exclude = [exclude] if isinstance(exclude, str) else exclude
    languages = values.get("languages", {})
    valid = {
        "project_id": isinstance(project_id, str) and (not project_id or _PROJECT_ID.fullmatch(project_id)),
        "exclude": isinstance(exclude, list) and all(isinstance(pattern, str) for pattern in exclude),
        "guard": isinstance(guard, bool),
        "languages": isinstance(languages, dict)
        and all(_SUFFIX.fullmatch(suffix) and isinstance(name, str) for suffix, name in languages.items()),
    }
    for key, is_valid in valid.items():
        if not is_valid:
            raise IcnError(f"{path}: {key} must be {_EXPECTED[key]}, not {values[key]!r}.")
    chosen = tuple(sorted((suffix.lstrip("*.").lower(), name.lower()) for suffix, name in languages.items()))
    return Settings(project_id.lower(), tuple(exclude), guard, chosen, tuple(sorted(values.keys() - _EXPECTED.keys())))
