"""The language server: keep the open files' marks current, and hand verify and resolve to the `memory` tool.

All reading and writing runs in turn on one thread, so typing never waits for it. A failure is shown once, and ends
nothing.
"""

from __future__ import annotations

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from icn import __version__
from icn.errors import IcnError
from icn.lsp import answers
from icn.lsp.buffer import Buffer
from icn.lsp.marks import PERSON, MarkedFile, Reader
from icn.recall.wording import printable
from icn.tools import catalogue
from icn.tools.session import explain

POLL_S = 1.0  # for changes from outside: an agent's, git's, another editor's


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("icn", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self._thread = ThreadPoolExecutor(1)
        self._reader = Reader()
        self._files: dict[str, MarkedFile] = {}  # by URI, as are the next two
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._as_saved: dict[str, tuple[str, str]] = {}  # the file's text and the buffer's, when it was last saved
        self._failures: set[str] = set()

    @property
    def _texts(self) -> dict[str, str]:
        """By the URI as the editor spells it, which pygls's own keys are not."""
        return {document.uri: document.source for document in self.workspace.text_documents.values()}

    def buffer(self, uri: str) -> Buffer | None:
        file, text = self._files.get(uri), self._texts.get(uri)
        if file is None or text is None:
            return None
        return Buffer(file, text, is_just_saved=self._as_saved.get(uri) == (file.text, text))

    async def refresh(self) -> None:
        paths = {uri: Path(path).resolve() for uri in self._texts if (path := to_fs_path(uri))}
        try:
            read, failures = await asyncio.wrap_future(self._thread.submit(self._reader.read, paths.values()))
        except Exception as error:
            read, failures = {}, {str(explain(error))}
            if failures != self._failures:
                logging.getLogger("icn").exception("reading failed")
        for failure in failures - self._failures:
            self._say(types.MessageType.Error, failure)
        before, self._failures = self._files, failures
        self._files = {uri: read[path] for uri, path in paths.items() if path in read}
        for uri in paths:
            if uri not in self._published or self._files.get(uri) is not before.get(uri):
                self.publish(uri)

    def publish(self, uri: str, *, even_if_same: bool = False) -> None:
        buffer = self.buffer(uri)
        found = answers.diagnostics(buffer, self.workspace.position_codec.client_num_units) if buffer else []
        if even_if_same or found != self._published.get(uri):
            self._published[uri] = found
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found))

    async def saved(self, uri: str) -> None:
        text = self.workspace.get_text_document(uri).source
        await self.refresh()
        if uri in self._files:
            self._as_saved[uri] = self._files[uri].text, text
        self.publish(uri, even_if_same=True)

    def closed(self, uri: str) -> None:
        self.publish(uri)
        self._published.pop(uri)
        self._as_saved.pop(uri, None)

    async def settle(self, action: str, uri: str, memory_id: str) -> None:
        await self.refresh()
        try:
            if uri not in self._files:
                raise IcnError(f"{uri} is no open file of a project. Nothing changed.")
            if action == "verify":
                self._require_saved(memory_id)
            request = {"action": action, "memory_id": memory_id, "root": str(self._files[uri].root)}
            reply = await asyncio.wrap_future(self._thread.submit(catalogue.call, "memory", request, PERSON))
        except Exception as error:
            self._say(types.MessageType.Error, str(explain(error)))
        else:
            self._say(types.MessageType.Info, " ".join(reply.splitlines()[1:]))  # the first line is the root
        await self.refresh()

    def _require_saved(self, memory_id: str) -> None:
        """A verification vouches for the files on disk, which must be what the person has just read."""
        for buffer in filter(None, map(self.buffer, self._files)):
            if not buffer.is_saved and any(mark.memory.id == memory_id for mark in buffer.file.marks):
                raise IcnError(f"{buffer.file.path} differs from the file on disk. Save or reload it, then verify.")

    def _say(self, kind: types.MessageType, text: str) -> None:
        # Some editors make links of [text](target) in a message.
        self.window_show_message(types.ShowMessageParams(kind, printable(f"ICN: {text}").replace("](", "] (")))


def serve() -> None:
    server = Server()

    @server.feature(types.INITIALIZED)
    async def watch(_: types.InitializedParams) -> None:
        with suppress(asyncio.CancelledError):  # at the exit, where pygls would print a traceback
            while True:
                await asyncio.sleep(POLL_S)
                await server.refresh()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    async def did_open(_: types.DidOpenTextDocumentParams) -> None:
        await server.refresh()

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        server.publish(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    async def did_save(params: types.DidSaveTextDocumentParams) -> None:
        await server.saved(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        server.closed(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        await server.refresh()
        buffer, known = server.buffer(params.text_document.uri), server.client_capabilities.text_document
        as_markdown = types.MarkupKind.Markdown in ((known and known.hover and known.hover.content_format) or ())
        return answers.hover(buffer, params.position.line + 1, as_markdown=as_markdown) if buffer else None

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    async def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
        await server.refresh()
        uri, only, lines = params.text_document.uri, params.context.only, params.range
        buffer = server.buffer(uri)
        if not buffer or (only and types.CodeActionKind.QuickFix not in only):
            return []
        return [*answers.code_actions(buffer, uri, lines.start.line + 1, lines.end.line + 1)]

    @server.command(answers.VERIFY)
    async def verify(uri: str, memory_id: str) -> None:
        await server.settle("verify", uri, memory_id)

    @server.command(answers.RESOLVE)
    async def resolve(uri: str, memory_id: str) -> None:
        await server.settle("resolve", uri, memory_id)

    server.start_io()
