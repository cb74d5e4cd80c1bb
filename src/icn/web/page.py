"""Make the explorer: one HTML file that holds its own style, scripts and data, and needs no request.

Data goes in as JSON with no `<` in it, so that nothing a memory says can end the element that holds it.
"""

from __future__ import annotations

import base64
import gzip
import json
import re
from importlib.resources import files

from icn.exchange import markdown
from icn.exchange.formats import Json
from icn.exchange.graph_format import Graph
from icn.limits import MB

_COMPRESS_FROM = 2 * MB  # a smaller page stays plain text, which can be searched and compared
_SLOTS = re.compile(r'<script src="(.+?)"></script>|<link rel="stylesheet" href="(.+?)">|"(\w+\.svg)"|<!-- data -->')


def render(graph: Graph, served: Json | None = None) -> bytes:
    """`served` is for the served page alone: it holds source code, and a file gets passed around."""
    data = [_data("graph", graph), _data("markdown", markdown.render(graph))]
    if served is not None:
        data.append(_data("served", served))

    def inline(slot: re.Match[str]) -> str:
        script, style, image = slot.groups()
        if script:
            return f"<script>\n{_source(script)}</script>"
        if style:
            return f"<style>\n{_source(style)}</style>"
        if image:
            return f'"data:image/svg+xml;base64,{base64.b64encode(_source(image).encode()).decode()}"'
        return "\n".join(data)

    return _SLOTS.sub(inline, _source("explorer.html")).encode()


def _source(name: str) -> str:
    return files("icn.web").joinpath(name).read_text("utf-8")


def _data(name: str, value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if len(text) < _COMPRESS_FROM:
        escaped = text.replace("<", "\\u003c")
        return f'<script id="{name}" type="application/json">{escaped}</script>'
    packed = base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
    return f'<script id="{name}" type="application/gzip">{packed}</script>'
