"""Jupyter notebooks: their cells of Python, read as one module, each line where the JSON has it."""

import json
import re
from dataclasses import replace
from typing import Any

from icn.languages import python

_SOURCE_KEY = re.compile(r'"source"\s*:\s*(?=(\[\s*)?)')
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun)")
_MAGIC = re.compile(rb"(?m)^([ \t]*(?:\w+ *= *)?)((?:%%?[a-z]|![^=\n]|\?)(?:\\\n|.)*|[\w.]+\?\??$)")


def _cells(text: str) -> str:
    try:
        return _at_their_lines(text, json.loads(text))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return "("  # a syntax error, so that its functions are not taken for deleted


def _at_their_lines(text: str, notebook: dict[str, Any]) -> str:
    if notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python").lower() != "python":
        return ""
    keys, decoder = _SOURCE_KEY.finditer(text), json.JSONDecoder()
    lines: list[str] = []
    row = done = 0
    for cell in notebook["cells"]:
        # An output may have a key of that name too.
        key = next((key for key in keys if decoder.raw_decode(text, key.end())[0] == cell["source"]), None)
        start = max(key.end(), key.end(1)) if key else done
        row, done = row + text.count("\n", done, start), start
        code = "".join(cell["source"]).replace("\r\n", "\n").encode(errors="replace").decode()
        if cell["cell_type"] == "code" and not _OTHER_LANGUAGE.match(code):
            lines += [""] * (row - len(lines)) + code.split("\n")
    return "\n".join(lines) + "\n"


def _mask_magics(source: bytes) -> bytes:
    """IPython's `%time` and `!ls` become one long name."""
    masked = _MAGIC.sub(lambda found: found[1] + re.sub(rb".", b"_", found[2]), source)
    return python.LANGUAGE.mask(masked) if python.LANGUAGE.mask else masked


LANGUAGE = replace(python.LANGUAGE, name="notebook", unwrap=_cells, mask=_mask_magics)
