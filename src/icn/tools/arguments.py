"""How a tool's arguments are read: lenient about spelling, strict about meaning.

Clients send `null`, a lone string for a list, or a list inside a string, and all of that is accepted. A name that
is not known is an error, so that a misspelt argument is never dropped in silence.
Not pydantic: every command reads arguments, and importing it takes longer than a search.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import copy
from typing import Any, ClassVar, Literal, NamedTuple, Self, get_args, get_origin

from icn.errors import IcnError
from icn.limits import KB, QUERY_BYTES, TEXT_FIELD_BYTES
from icn.recall.wording import clip

REQUIRED = ...

_MOST_LIST_ENTRIES = 1000
_MOST_PROBLEMS = 3
_YES, _NO = ("true", "t", "yes", "y", "on", "1", "1.0"), ("false", "f", "no", "n", "off", "0", "0.0")


class Field(NamedTuple):
    default: Any = REQUIRED
    description: str = ""
    ge: int | None = None
    lt: int | None = None
    exclude: bool = False  # from the schema
    annotation: Any = str


class Arguments:
    """Each annotated attribute is an argument. Its value is its default, or a `Field`."""

    fields: ClassVar[dict[str, Field]] = {}

    def __init_subclass__(cls) -> None:
        cls.fields = dict(cls.fields)
        for name, annotation in cls.__annotations__.items():
            given = vars(cls).get(name, REQUIRED)
            cls.fields[name] = (given if isinstance(given, Field) else Field(given))._replace(annotation=annotation)

    def __init__(self, arguments: Any, prefix: str = "") -> None:
        """Raises ValueError. `prefix` is the way to it, if it lies inside other arguments."""
        if not isinstance(arguments, Mapping):
            raise _refusal(prefix.rstrip("."), "a valid dictionary", arguments)
        if unknown := [name for name in arguments if name not in self.fields]:
            raise ValueError(f"Unknown argument {_short(unknown[0])}. {_suggest(unknown[0], self.fields)}")
        problems = []
        for name, field in self.fields.items():
            value = arguments.get(name)
            try:
                if value is not None and (value != "" or field.annotation is str):
                    setattr(self, name, _read(prefix + name, value, field))
                elif field.default is REQUIRED:
                    problems.append(f"{prefix}{name} is required.")
                else:
                    setattr(self, name, copy(field.default))
            except ValueError as error:
                problems.append(str(error))
        if problems:
            raise ValueError(" ".join(problems[:_MOST_PROBLEMS]))

    @classmethod
    def read(cls, arguments: Mapping[str, Any]) -> Self:
        try:
            return cls(arguments)
        except ValueError as error:
            raise IcnError(f"{error} Nothing was done: mend the call and send it again.") from error


def choices(annotation: object) -> tuple[str, ...]:
    """The values that an enumerated argument can be given. The empty string only stands for "not given"."""
    return tuple(filter(None, get_args(annotation))) if get_origin(annotation) is Literal else ()


def _read(name: str, value: Any, field: Field) -> Any:
    if get_origin(field.annotation) is list:
        entries = [entry for entry in _as_list(value) if entry is not None and entry != ""]
        if len(entries) > _MOST_LIST_ENTRIES:
            raise ValueError(f"{name} has {len(entries)} entries, over the limit of {_MOST_LIST_ENTRIES} for a list.")
        each = Field(annotation=get_args(field.annotation)[0])
        return [_read(f"{name}.{number}", entry, each) for number, entry in enumerate(entries)]
    if field.annotation is bool:
        if str(value).lower() not in _YES + _NO:
            raise _refusal(name, "a valid boolean", value)
        return str(value).lower() in _YES
    if field.annotation is int:
        return _whole_number(name, value, field)
    if field.annotation is str or choices(field.annotation):
        return _text(name, value, choices(field.annotation))
    return field.annotation(value, f"{name}.")


def _whole_number(name: str, value: Any, field: Field) -> int:
    if not (digits := re.fullmatch(r"([-+]?\d{1,100})(?:\.0+)?", str(value).strip().replace("_", ""))):
        raise _refusal(name, "a valid integer", value)
    number = int(digits[1])
    if field.ge is not None and number < field.ge:
        raise _refusal(name, f"greater than or equal to {field.ge}", value)
    if field.lt is not None and number >= field.lt:
        raise _refusal(name, f"less than {field.lt}", value)
    return number


def _text(name: str, value: Any, allowed: tuple[str, ...]) -> str:
    if name == "memory_id" and isinstance(value, list):
        value = ",".join(map(str, value))
    if not isinstance(value, str | int | float) or isinstance(value, bool):
        raise _refusal(name, f"one of {', '.join(allowed)}" if allowed else "a valid string", value)
    encoded = str(value).encode(errors="replace")  # JSON can carry half a surrogate pair, which SQLite cannot
    limit = QUERY_BYTES if name == "query" else TEXT_FIELD_BYTES
    if len(encoded) > limit:
        raise ValueError(f"{name} is {len(encoded):,} bytes, over the limit of {limit // KB} KB. Shorten or split it.")
    if not allowed:
        return encoded.decode()
    spelt = "_".join(str(value).lower().replace("-", " ").split())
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
    from rapidfuzz import fuzz, process

    names = list(known)
    nearest = process.extractOne(wrong[:100], names, scorer=fuzz.ratio, processor=str.lower, score_cutoff=50)
    return (f"Did you mean {nearest[0]!r}? " if nearest else "") + f"Known: {', '.join(names)}."


def _refusal(name: str, wanted: str, value: object) -> ValueError:
    return ValueError(f"{name}: input should be {wanted}, not {_short(value)}.")


def _short(value: object) -> str:
    return clip(repr(value), 60)


def flat_schema(model: type[Arguments]) -> dict[str, Any]:
    """A JSON schema with no references, unions or nulls, since clients mishandle each of those."""
    properties = {}
    for name, field in model.fields.items():
        if not field.exclude:
            described = {"description": field.description} if field.description else {}
            properties[name] = _type_schema(field.annotation) | described
    required = [name for name, field in model.fields.items() if field.default is REQUIRED]
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def _type_schema(annotation: Any) -> dict[str, Any]:
    if allowed := choices(annotation):
        return {"type": "string", "enum": list(allowed)}
    if get_origin(annotation) is list:
        return {"type": "array", "items": _type_schema(get_args(annotation)[0])}
    if issubclass(annotation, Arguments):
        return flat_schema(annotation)
    return {"type": {str: "string", int: "integer", bool: "boolean"}[annotation]}
