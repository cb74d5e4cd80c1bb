"""Choose a model for the data folder, or none. This is the only module of ICN that downloads anything.

The setting is written last, so a model that fails leaves the earlier choice as it was.
"""

from __future__ import annotations

import json
import re
from contextlib import suppress
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path
from statistics import fmean

from icn.errors import IcnError
from icn.meaning.model import INSTALL_EXTRA, QUESTION_TOKENS, Model, setting_path
from icn.repo import folders
from icn.repo.paths import write_whole
from icn.store import vectors

USUAL = "Xenova/all-MiniLM-L6-v2"

_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub", "numpy")
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # the best first
_TOKENIZER = "tokenizer.json"
_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_STRANGERS = (
    "Prices are rounded to whole cents.",
    "The parser skips blank lines",
    "why does the button turn grey",
    "Retry the upload after a timeout",
    "compute the area of a triangle",
    "Passwords expire every spring",
)


def enable(name_or_folder: str) -> Model:
    if missing := [library for library in _LIBRARIES if not find_spec(library)]:
        raise IcnError(f"The model needs {', '.join(missing)}. {INSTALL_EXTRA}")
    if (folder := Path(name_or_folder).expanduser()).is_dir():
        model = _in_folder(str(folder.resolve()), folder.resolve())
    else:
        model = _downloaded(USUAL if name_or_folder.lower() == USUAL.partition("/")[2].lower() else name_or_folder)
    strangers = [model.encoder().encode(text, QUESTION_TOKENS) for text in _STRANGERS]
    model = model._replace(chance=round(max(0, fmean(float(a @ b) for a, b in combinations(strangers, 2))), 3))
    if not model.chance < 0.99:
        raise IcnError(f"The model {model.name} gives all texts the same vector. Choose a sentence embedding model.")
    Path(folders.data_home()).mkdir(mode=0o700, parents=True, exist_ok=True)
    setting = {"name": model.name, "weights": model.weights, "tokenizer": model.tokenizer, "chance": model.chance}
    write_whole(Path(setting_path()), json.dumps(setting, indent=2).encode())
    vectors.delete_all(but=model.stamp)
    return model


def disable() -> None:
    """What was downloaded stays, so that enabling it again needs no network."""
    Path(setting_path()).unlink(missing_ok=True)
    vectors.delete_all()


def _in_folder(name: str, folder: Path) -> Model:
    weights = next((folder / file for file in _WEIGHTS if (folder / file).is_file()), None)
    if not weights or not (folder / _TOKENIZER).is_file():
        raise IcnError(f"{name} is no ONNX model: it needs {_TOKENIZER}, and one of {', '.join(_WEIGHTS)}.")
    return Model(name, str(weights), str(folder / _TOKENIZER), 0)


def _downloaded(name: str) -> Model:
    if not _NAME.fullmatch(name):
        raise IcnError(f"{name!r} is neither a folder nor a model's name on Hugging Face, such as {USUAL}.")
    folder = Path(folders.models_folder(), name.replace("/", "--"))
    with suppress(IcnError):
        model = _in_folder(name, folder)
        model.encoder()
        return model  # it is here already, and whole
    Path(folders.data_home()).mkdir(mode=0o700, parents=True, exist_ok=True)
    if any(_download(name, file, folder) for file in _WEIGHTS):
        _download(name, _TOKENIZER, folder)
    return _in_folder(name, folder)


def _download(name: str, file: str, folder: Path) -> bool:
    """False if the model has no such file."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        hf_hub_download(name, file, local_dir=folder, force_download=(folder / file).exists())
    except RemoteEntryNotFoundError:
        return False
    except Exception as error:  # of the hub, of its HTTP client or of the disk
        reason = str(error).strip().partition("\n")[0]
        raise IcnError(
            f"{name} could not be downloaded: {reason} Check the name and the network, or give a folder that holds it."
        ) from error
    return True
