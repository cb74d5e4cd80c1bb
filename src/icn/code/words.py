"""Split text into the words that full-text search matches.

It prevents `refreshToken` from missing `refresh_token`, `reanchor` from missing `re-anchor`, and Chinese or Japanese
text from being one long word.
"""

from __future__ import annotations

import re

_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_WORD = re.compile(r"\w[\w-]*")
_ASCII_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
# Slow to compile, so left until they are needed.
_PART = rf"[{_CJK}]+|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z{_CJK}]+|\d+"
_IS_CJK = f"[{_CJK}]"
_PUNCTUATION_AS_SPACE = bytes(code if code > 127 or chr(code).isalnum() or code in b"_-" else 32 for code in range(256))
_MOST_RUNS = 200_000
_SHORTEST_KEY = 16
_MAY_BE_KEY = re.compile(r"[0-9]|[A-Za-z]{16}")


def split_words(text: str) -> str:
    """The words, with each compound both in parts and whole, and CJK text as overlapping pairs."""
    return " ".join(map(_RUNS.__getitem__, text.encode("utf-8", "replace").translate(_PUNCTUATION_AS_SPACE).split()))


def spellings(text: str) -> list[list[list[str]]]:
    """For each word, the ways to write it: in parts and, if it is a compound, whole."""
    words = [(word, _split(word).split()) for word in _WORD.findall(text)]
    return [
        [split[:-1], split[-1:]] if len(split) > 1 and not _has_cjk(word) else [split] for word, split in words if split
    ]


class _Runs(dict[bytes, str]):
    """The words of each run of text between punctuation. A look-up here is several times faster than a pattern."""

    def __missing__(self, run: bytes) -> str:
        if len(self) > _MOST_RUNS:
            self.clear()
        text = run.decode()
        if len(text) >= _SHORTEST_KEY and _MAY_BE_KEY.search(text) and _is_key(text):
            text = ""
        if not run.isascii():
            text = " ".join(map(_split, _WORD.findall(text)))
        elif not (run.isdigit() or (run.isalpha() and run[1:].islower())):
            text = _split(text)
        self[run] = text
        return text


_RUNS = _Runs()


def _is_key(run: str) -> bool:
    """A token of a known shape, or base64. Neither is a word, and a secret must not be copied into the index."""
    from icn.redact import redact  # late: its patterns take longer to compile than a hook may

    is_jumbled = not run.islower() and not run.isupper() and 2.5 * len(_ASCII_PART.findall(run)) > len(run)
    return (is_jumbled and run.isascii()) or redact(run) != run


def _split(word: str) -> str:
    parts = _ASCII_PART.findall(word) if word.isascii() else re.findall(_PART, word)
    if _has_cjk(word):
        return " ".join(_pairs(part) if _has_cjk(part) else part for part in parts)
    return " ".join([*parts, "".join(parts)] if len(parts) > 1 else parts)


def _has_cjk(text: str) -> bool:
    return not text.isascii() and re.search(_IS_CJK, text) is not None


def _pairs(run: str) -> str:
    return " ".join(run[start : start + 2] for start in range(max(1, len(run) - 1)))
