"""Read a file of the checkout, and turn its bytes into text.

It prevents a link from leading out of the root, a pipe or a huge file from stalling a call, and a BOM or CRLF
from giving another result than the clean file.
"""

from __future__ import annotations

import codecs
import os
import stat

from icn.limits import SOURCE_FILE_BYTES

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def read_source(root: str | os.PathLike[str], path: str) -> bytes | None:
    """The bytes of a regular file inside the root. None if it is missing, unreadable or oversized."""
    try:
        real = os.path.realpath(os.path.join(root, path))
        if not real.startswith(os.path.join(os.path.realpath(root), "")):
            return None
        status = os.stat(real)
        if not stat.S_ISREG(status.st_mode) or status.st_size > SOURCE_FILE_BYTES:
            return None
        with open(real, "rb") as file:
            return file.read()
    except (OSError, ValueError):
        return None


def read_text(root: str | os.PathLike[str], path: str) -> str:
    """Empty where `read_source` gives nothing."""
    return decode(read_source(root, path) or b"")


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000] and not data.startswith(_UTF16_MARKS)


def decode(data: bytes) -> str:
    """The text, with no BOM and with `\\n` line ends. Bytes that are not text become escapes, so they stay distinct."""
    text = data.decode("utf-16" if data.startswith(_UTF16_MARKS) else "utf-8-sig", "backslashreplace")
    return text.replace("\r\n", "\n")
