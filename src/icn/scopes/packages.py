"""Tell from a file's text which packages it imports. A hook has no time to parse it, and no index."""

from __future__ import annotations

import re

_STATEMENT = (
    r"(?m)^[ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+import\b"
    r"|(?:(?:pub|global) )?(?:import|use|using|extern crate)(?: static)?[ \t]+\\?(?:::)?"
    r"(?![^\n;]*\bfrom\b)(\w[\w.:\\]*(?:(?: as \w+)?, *[\w.]+)*)"
    r"|#[ \t]*(?:include|import)[ \t]*[<\"]([\w./+-]+)"
    r"|import[ \t]*\(\s*\n([^)]*))"
    r"|\b(?:from|import(?: [\w.]+)?|require)[ \t]*\(?[ \t]*['\"](?:node:|package:)?([@\w][\w./@-]*)['\"]"
)
# Well-known packages that are installed under one name and imported under another.
_IMPORTED_AS = {
    "attrs": "attr", "beautifulsoup4": "bs4", "djangorestframework": "rest_framework", "gitpython": "git",
    "opencv_python": "cv2", "pillow": "pil", "protobuf": "google/protobuf", "psycopg2_binary": "psycopg2",
    "pyjwt": "jwt", "pyyaml": "yaml", "scikit_image": "skimage", "scikit_learn": "sklearn",
}  # fmt: skip


def import_name(package: str) -> str:
    """In the one spelling that `imported` gives."""
    name = _spelt(package)
    return _IMPORTED_AS.get(name, name.removeprefix("python_"))


def may_import(text: str, import_names: list[str]) -> bool:
    """Most files never spell such a name, and ruling that out is far quicker than `imported`."""
    lowered = text.lower()
    return any(all(word in lowered for word in name.replace("_", "/").split("/")) for name in import_names)


def imported(text: str) -> set[str]:
    """Each imported module, and every package that holds it."""
    found: set[str] = set()
    for module, listed, header, block, quoted in re.findall(_STATEMENT, text):
        named = [part.split()[0] for part in listed.split(",") if part.strip()]
        for name in filter(None, [module, header, quoted, *named, *(re.findall(r'"(.+?)"', block) if block else ())]):
            steps = _spelt(name).split("/")
            found.update("/".join(steps[:end]) for end in range(1, len(steps) + 1))
            host, _, rest = name.partition("/")
            if "." in host and rest:  # an address, which people call by its repository's name
                found.update(_spelt(step) for step in rest.split("/")[:2][-1:])
    return found


def _spelt(name: str) -> str:
    return name.lower().replace("-", "_").replace("::", "/").replace("\\", "/").replace(".", "/").strip("/")
