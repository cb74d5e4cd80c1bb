"""The process that makes a repository's missing vectors: memories first, then source, then tests and documents.

It only reads the store and the index, and saves each small batch, so it may be killed at any moment.
"""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from icn.code.index.code_index import CodeIndex
from icn.languages import ChosenSuffixes
from icn.meaning import progress, texts
from icn.meaning.model import Model, chosen
from icn.meaning.texts import Text
from icn.redact import redact, redact_passwords
from icn.repo import folders
from icn.store import history, memories, vectors
from icn.store.connection import Store
from icn.store.vectors import VectorFile

_BATCH = 128
_MOST_THREADS = 4
_NICENESS = 5
_STAY_S = 15.0  # a server's next edit or memory is likely to come soon, and loading the model takes longer than it
_LOOK_EVERY_S = 0.25
_WAIT_FOR_LOCK_S = 0.5  # others take it for a moment, to see whether it is free
_UNUSED_SHARE = 3  # vectors of old code serve other branches, until they are this many times those in use


class _Unwanted(Exception):
    """The model was disabled or replaced, or the cache or the repository was removed."""


class Builder:
    def __init__(self, model: Model, repo_id: str, code: Sequence[str]) -> None:
        """`code` is empty, or a checkout's root and the folder of its index."""
        self._model, self._repo_id, self._code = model, repo_id, code
        self._stamp = model.stamp
        self._awaits_index = False
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))

    def run(self, stay_s: float) -> None:
        """Until nothing has been missing for that long. One that stays also waits for its server's first index."""
        with suppress(_Unwanted), vectors.opened(vectors.path_of(self._repo_id, self._stamp)) as file:
            idle_since = time.monotonic()
            while True:
                if self._all_memories(file) or self._all_code(file):
                    idle_since = time.monotonic()
                elif time.monotonic() - idle_since >= stay_s and not (stay_s and self._awaits_index):
                    break
                else:
                    time.sleep(_LOOK_EVERY_S)
            file.drop_old_code(_UNUSED_SHARE)

    def _all_memories(self, file: VectorFile) -> bool:
        """Whether there was work."""
        self._check_wanted(file)
        had_work = self._memories_of(self._repo_id, file)
        if os.path.exists(folders.store_path(folders.PERSONAL)):
            with vectors.opened(vectors.path_of(folders.PERSONAL, self._stamp)) as own:
                had_work |= self._memories_of(folders.PERSONAL, own)
        return had_work

    def _memories_of(self, repo_id: str, file: VectorFile) -> bool:
        with closing(Store(repo_id)) as store:
            if file.finished(progress.MEMORIES) == (version := history.version(store)):
                return False
            known = file.keys("memory")
            missing = {id_: key for id_, key in memories.content_keys(store).items() if key not in known}
            found = memories.load(store, reversed(missing))
            for _ in self._embed(file, [text for it in found for text in texts.of_memory(it, missing[it.id])]):
                self._check_wanted(file)
            vectors.drop_unused(store)  # also of one that was erased while its vector was being made
        file.finish(progress.MEMORIES, version)
        return True

    def _all_code(self, file: VectorFile) -> bool:
        if not self._code:
            return False
        root, folder = self._code
        with closing(CodeIndex(Path(root), folder)) as index, ChosenSuffixes.of(root):
            source, version = str(index.database), index.generation
            self._awaits_index = index.state().state != "ready"
            if self._awaits_index or (finished := file.finished(source)) == version:
                return False
            changed = index.changed_since(finished)
            listing, wanted = texts.of_code(index, changed)
        file.save_listing(source, version, listing, is_whole=changed is None)
        known = file.keys("code")
        missing = sorted((text for key, text in wanted.items() if key not in known), key=lambda text: -text.tokens)
        for _ in self._embed(file, missing):
            self._all_memories(file)
        file.finish(source, version)
        return True

    def _embed(self, file: VectorFile, missing: list[Text]) -> Iterator[None]:
        """Pauses after each batch."""
        for start in range(0, len(missing), _BATCH):
            encoder, batch = self._model.encoder(), missing[start : start + _BATCH]
            made = self._threads.map(encoder.encode, map(_without_secrets, batch), (text.tokens for text in batch))
            file.add([(text.subject, text.key, encoder.pack(it)) for text, it in zip(batch, made, strict=True)])
            yield

    def _check_wanted(self, file: VectorFile) -> None:
        model = chosen()
        is_there = file.path.exists() and os.path.exists(folders.store_path(self._repo_id))
        if not (is_there and model and model.stamp == self._stamp):
            raise _Unwanted


def _without_secrets(text: Text) -> str:
    """A vector gives away much of its text. A memory was redacted when it was recorded."""
    return redact(redact_passwords(text.content)) if text.subject == "code" else text.content


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(0)


def _main(mode: str, repo_id: str, *code: str) -> None:
    if mode == "stay":
        threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    if (model := chosen()) and os.path.isdir(folders.cache_folder(repo_id)):
        with suppress(TimeoutError), progress.lock(repo_id).acquire(timeout=_WAIT_FOR_LOCK_S):
            Builder(model, repo_id, code).run(_STAY_S if mode == "stay" else 0)


if __name__ == "__main__":
    _main(*sys.argv[1:])
