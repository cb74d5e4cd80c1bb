"""Serve the explorer on the loopback address, and nothing but the explorer.

Any website can make a browser call this port. So a request must be addressed to the loopback host, which
defeats DNS rebinding, and one that writes must also come from the page itself.
"""

from __future__ import annotations

import errno
import json
import os
import re
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qs, urlsplit

from icn.errors import IcnError
from icn.limits import IMPORT_BYTES, MB
from icn.tools.session import EXPECTED_FAILURES, explain
from icn.web.site import Site

HOST = "127.0.0.1"

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)  # any port: it may be forwarded


class Server(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share a port

    def __init__(self, site: Site, port: int) -> None:
        """Port 0 is any free one."""
        self.site = site
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            cause = "is already in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
            raise IcnError(
                f"Port {port} {cause}. Choose another with --port, or leave it out for a free one."
            ) from error

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_address[1]}/"


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 60

    def handle(self) -> None:
        with suppress(ConnectionError):  # the tab was closed
            super().handle()

    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        hosts = self.headers.get_all("Host", [])
        is_local = len(hosts) == 1 and bool(_LOOPBACK.fullmatch(hosts[0].strip())) and self.path.startswith("/")
        if not is_local:
            self._send(HTTPStatus.FORBIDDEN, "text/plain", f"Open {self.server.url} instead.".encode())
        return is_local

    def do_GET(self) -> None:
        if urlsplit(self.path).path not in ("/", "/graph.html"):
            return self._send(HTTPStatus.NOT_FOUND, "text/plain", b"The explorer is at /.")
        try:
            page = self.server.site.page()
        except EXPECTED_FAILURES as error:
            return self._send(HTTPStatus.INTERNAL_SERVER_ERROR, "text/plain", str(error).encode(errors="replace"))
        return self._send(HTTPStatus.OK, "text/html", page)

    do_HEAD = do_GET

    def do_POST(self) -> None:
        url, length = urlsplit(self.path), self.headers.get("Content-Length", "")
        if self.headers.get("Origin") != f"http://{self.headers['Host']}":
            return self._send(HTTPStatus.FORBIDDEN, "text/plain", b"Only the explorer's own page can write.")
        if url.path not in ("/preview", "/import", "/settle") or not length.isdecimal():
            return self._send(HTTPStatus.BAD_REQUEST, "text/plain", b"Post to /preview, /import or /settle.")
        site, query = self.server.site, parse_qs(url.query)
        [name, *_] = query.get("name", ["the file"])
        try:
            if int(length) > IMPORT_BYTES:
                raise IcnError(f"{name} is over the limit of {IMPORT_BYTES // MB} MB.")
            content = self.rfile.read(int(length))
            if url.path == "/settle":
                answer = site.settle(content)
            else:
                answer = site.import_file(name, content, query.get("accept", []), preview=url.path == "/preview")
        except EXPECTED_FAILURES as error:
            answer = {"text": str(explain(error)), "changes": 0}
        return self._send(HTTPStatus.OK, "application/json", json.dumps(answer).encode())

    def _send(self, status: HTTPStatus, content_type: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("X-Frame-Options", "DENY")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal shows the address, not each request."""
