"""Which model the data folder has chosen, and whether it works.

Everything asks here first, the prompt hook too. With no model chosen, that costs one look for a file and no import.
"""

from __future__ import annotations

import json
import os

from icn.errors import IcnError
from icn.records import NamedTuple
from icn.repo import folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from icn.meaning.encoder import Encoder

INSTALL_EXTRA = "Install ICN with the extra: pip install 'infinite-code-next[semantic]', or '.[semantic]' in its clone."
QUESTION_TOKENS = 128
TITLE_TOKENS = 64
_TEXTS_FORMAT = 2  # raise it when `texts` gives other texts

_loaded: dict[str, Encoder | str] = {}  # by stamp, the encoder or why there is none


class Model(NamedTuple):
    name: str
    weights: str  # paths
    tokenizer: str
    chance: float  # the cosine that it gives to texts with nothing in common

    @property
    def stamp(self) -> str:
        """Changes with its files, since the vectors of two models do not compare."""
        from zlib import crc32

        files = [(path, it.st_size, it.st_mtime_ns) for path in (self.weights, self.tokenizer) for it in _stat(path)]
        return f"{crc32(ascii((_TEXTS_FORMAT, files)).encode()):08x}"

    def encoder(self) -> Encoder:
        """Loaded once in a process. Raises an `IcnError` if it does not work."""
        if (found := _loaded.get(stamp := self.stamp)) is None:
            _loaded.clear()
            found = _loaded[stamp] = self._load()
        if isinstance(found, str):
            raise IcnError(found)
        return found

    def _load(self) -> Encoder | str:
        for path in (self.weights, self.tokenizer):
            if not os.path.isfile(path):
                return f"The model {self.name} lacks {path}. Run `icn model enable` again."
        try:
            from icn.meaning.encoder import Encoder

            encoder = Encoder(self.weights, self.tokenizer)
            encoder.encode("a trial", 8)
        except ImportError as error:
            return f"The model needs {error.name or error}. {INSTALL_EXTRA}"
        except Exception as error:  # the libraries' errors have no other base in common
            return f"The model {self.name} cannot be loaded. Run `icn model enable` again. It failed with: {error}"
        return encoder


def setting_path() -> str:
    return os.path.join(folders.data_home(), "model.json")


def chosen() -> Model | None:
    """None if none is enabled. Raises an `IcnError` if the setting cannot be read."""
    try:
        with open(setting_path(), "rb") as file:
            it = json.load(file)
        return Model(str(it["name"]), str(it["weights"]), str(it["tokenizer"]), float(it["chance"]))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise IcnError(f"{setting_path()} cannot be read ({error}). Run `icn model enable` again.") from error


def loaded() -> Model | None:
    """None if none is enabled. Raises an `IcnError` that says why the chosen one does not work."""
    if model := chosen():
        model.encoder()
    return model


def working() -> Model | None:
    """For those who go on with words alone. `progress.state` is what tells the user."""
    try:
        return loaded()
    except IcnError:
        return None


def _stat(path: str) -> list[os.stat_result]:
    return [os.stat(path)] if os.path.exists(path) else []
