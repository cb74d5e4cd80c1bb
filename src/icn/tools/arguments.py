"""How a tool's arguments are read: lenient about spelling, strict about meaning.

Clients send `null`, a lone string for a list, or a list inside a string, and all of that is accepted. A name that
is not known is an error, so that a misspelt argument is never dropped in silence.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails
from rapidfuzz import fuzz, process

from icn.errors import IcnError
from icn.limits import KB, QUERY_BYTES, TEXT_FIELD_BYTES
from icn.recall.wording import clip

_MOST_LIST_ENTRIES = 1000


class Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @classmethod
    def read(cls, arguments: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(dict(arguments))
        except ValidationError as error:
            problems = " ".join(map(_explain, error.errors()[:3]))
            raise IcnError(f"{problems} Nothing was done: mend the call and send it again.") from error

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, arguments: object) -> object:
        if not isinstance(arguments, dict):
            return arguments
        tidied = {}
        for name, value in arguments.items():
            if name not in cls.model_fields:
                raise ValueError(f"Unknown argument {_short(name)}. {_suggest(name, cls.model_fields)}")
            if value is not None and not (value == "" and cls.model_fields[name].annotation is not str):
                tidied[name] = _coerce(name, value, cls.model_fields[name].annotation)
        return tidied


def choices(annotation: object) -> tuple[str, ...]:
    """The values that an enumerated argument can be given. The empty string only stands for "not given"."""
    return tuple(filter(None, get_args(annotation))) if get_origin(annotation) is Literal else ()


def _coerce(name: str, value: Any, annotation: object) -> Any:
    if get_origin(annotation) is list:
        entries = [entry for entry in _as_list(value) if entry is not None and entry != ""]
        if len(entries) > _MOST_LIST_ENTRIES:
            raise ValueError(f"{name} has {len(entries)} entries, over the limit of {_MOST_LIST_ENTRIES} for a list.")
        return [_coerce(name, entry, str) for entry in entries]
    if name == "memory_id" and isinstance(value, list):
        value = ",".join(map(str, value))
    if not isinstance(value, str):
        return value
    encoded = value.encode(errors="replace")  # JSON can carry half a surrogate pair, which SQLite cannot
    limit = QUERY_BYTES if name == "query" else TEXT_FIELD_BYTES
    if len(encoded) > limit:
        raise ValueError(f"{name} is {len(encoded):,} bytes, over the limit of {limit // KB} KB. Shorten or split it.")
    if not (allowed := choices(annotation)):
        return encoded.decode()
    spelt = "_".join(value.lower().replace("-", " ").split())
    for choice in allowed:
        if choice.lower() == spelt:
            return choice
    raise ValueError(f"Unknown {name} {_short(value)}. {_suggest(spelt, allowed)}")


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            parsed = json.loads(value)
            value = parsed if isinstance(parsed, list) or "repo" in parsed else value
    return list(value) if isinstance(value, list | tuple) else [value]


def _suggest(wrong: str, known: Iterable[str]) -> str:
    names = list(known)
    nearest = process.extractOne(wrong[:100], names, scorer=fuzz.ratio, processor=str.lower, score_cutoff=50)
    return (f"Did you mean {nearest[0]!r}? " if nearest else "") + f"Known: {', '.join(names)}."


def _explain(error: ErrorDetails) -> str:
    if error["type"] == "value_error":
        return error["msg"].removeprefix("Value error, ")
    name = ".".join(map(str, error["loc"]))
    if error["type"] == "missing":
        return f"{name} is required."
    return f"{name}: {error['msg'].lower()}, not {_short(error['input'])}."


def _short(value: object) -> str:
    return clip(repr(value), 60)


def flat_schema(model: type[Arguments]) -> dict[str, Any]:
    """A JSON schema with no references, unions or nulls, since clients mishandle each of those."""
    properties = {}
    for name, field in model.model_fields.items():
        if not field.exclude:
            described = {"description": field.description} if field.description else {}
            properties[name] = _type_schema(field.annotation) | described
    required = [name for name, field in model.model_fields.items() if field.is_required()]
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def _type_schema(annotation: Any) -> dict[str, Any]:
    if allowed := choices(annotation):
        return {"type": "string", "enum": list(allowed)}
    if get_origin(annotation) is list:
        return {"type": "array", "items": _type_schema(get_args(annotation)[0])}
    if issubclass(annotation, Arguments):
        return flat_schema(annotation)
    return {"type": {str: "string", int: "integer", bool: "boolean"}[annotation]}
