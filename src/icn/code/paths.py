"""What a path says about its file: whether it holds tests or documentation, and how near it is to another."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import takewhile

from icn.regexes import regex

_TEST_FOLDER = regex(
    r"(?:^|/)(?:tests|specs?|__tests__|testdata|e2e|[^/]+\.tests?)/|^test/|(?:src|packages/[^/]+)/test/|src/(?-i:[a-z]\w*Test)/",
    re.I,
)
_TEST_FILE = regex(
    r"(?:^|/)(?:(?i:test_[^/]*|tests?|conftest|[^/]*[._-](?:tests?|spec|unittest))|[^/]*[a-z0-9]Tests?)\.\w+$"
    r"|[a-z0-9]Spec\.(?:groovy|scala|kt|swift|m|php|hs)$"  # elsewhere a `JobSpec` specifies a job
)
_MAIN_SOURCES = regex(r"(?:^|(?<=/))src/(?:main|\w+Main)/(?:java|kotlin|scala|groovy)/.*")
_ASIDE = regex(
    r"(?:^|/)(?:_?(?:docs?|examples?|samples?|bench(?:marks?|es)|vendor(?:ed)?|third_?party|extern(?:al)?)/"
    r"|(?-i:README|CHANGES|CHANGELOG|ChangeLog|HISTORY|NEWS|AUTHORS|LICENSE|COPYING)$)",
    re.I,
)
_DOCUMENT_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc")
_SETTINGS = regex(
    r"\.(?:toml|json[c5]?|ya?ml|ini|cfg|conf|xml|properties|env|mod|in|s?css|mdc)$|(?:^|/)(?:\.[^/]*|[^./]*)$", re.I
)


def is_test_path(path: str) -> bool:
    path = _MAIN_SOURCES.sub("", path)  # the build ships all that is there, whatever its name
    return bool(_TEST_FOLDER.search(path) or _TEST_FILE.search(path))


def is_document_path(path: str) -> bool:
    return path.lower().endswith(_DOCUMENT_SUFFIXES)


def is_settings_path(path: str) -> bool:
    """Whether it is text that nobody would expect to have functions."""
    return bool(_SETTINGS.search(path))


@lru_cache(maxsize=50_000)
def is_aside(path: str) -> bool:
    """Whether it is outside the source proper: a test, a document, an example or vendored code."""
    return is_test_path(path) or is_document_path(path) or bool(_ASIDE.search(path))


def shared_start(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def shared_folders(path: str, other: str) -> int:
    return shared_start(path.split("/")[:-1], other.split("/")[:-1])


def home_first(paths: list[str], name: str) -> list[str]:
    """Of the files that open one class, first the one that is named after it."""

    def rank(path: str) -> tuple[bool, bool, str]:
        stem = path.rpartition("/")[2].partition(".")[0]
        return is_test_path(path), stem.replace("_", "").lower() != name.lower(), path

    return sorted(paths, key=rank)
