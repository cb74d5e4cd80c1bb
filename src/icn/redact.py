"""Replace secrets with `[REDACTED:<kind>]` before anything is stored.

A secret is known by the shape of its value, never by a nearby word alone, so "the password is checked twice"
stays as it is. Redacting twice changes nothing, and line numbers are kept.
"""

from __future__ import annotations

import re
from collections.abc import Callable

# Each pattern starts with a literal or at a word boundary and has bounded or disjoint repeats: linear on any input.
_TOKENS = {
    "aws_key": r"(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    "github_token": r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}",
    "gitlab_token": r"glpat-[\w-]{20,}",
    "slack_token": r"xox[abeprs]-[A-Za-z0-9-]{10,}|https://hooks\.slack\.com/services/[\w/]{20,}",
    "stripe_key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}",
    "api_key": r"sk-(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Za-z0-9]{16})[\w-]{20,}|AIza[\w-]{35}|hf_[A-Za-z0-9]{30,}"
    r"|SG\.[\w-]{20,24}\.[\w-]{40,}",
    "registry_token": r"npm_[A-Za-z0-9]{36}|pypi-Ag[\w-]{40,}",
    "jwt": r"eyJ[\w-]{8,4096}\.eyJ[\w-]{8,8192}\.[\w-]{8,}",
}
_TOKEN = re.compile(
    r"(?<![A-Za-z0-9])(?:" + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _TOKENS.items()) + ")", re.ASCII
)
# Key material is base64 and header lines. Stopping at anything else keeps the prose after a key that was cut off.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[\s\"'+,]|\\[rn]){1,80}+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*+))++"
    r"(?:(?:[\s\"'+,]|\\[rn]|[A-Za-z0-9/=]){0,120}?-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?"
)
_URL_PASSWORD = re.compile(r"(://[^\s:/@'\"]{0,100}:)(?![\[$<{%])([^\s/'\"]{3,200})(?=@)")
_AUTHORIZATION = re.compile(r"\b((?:Bearer|Basic) +)([\w.~+/-]{16,}=*)")
_ASSIGNED = re.compile(
    r"(?P<name>(?P<word>passw(?:or)?d|pwd|passphrase|secret|token|(?:api|access|private|account|signing)[_-]?key)"
    r"(?:[_-]?(?:access[_-]?)?key)?[\"']?[ \t]{0,8}(?:=>|:=|[:=])[ \t]{0,8}(?P<quote>[\"'`]?))"
    r"(?P<value>[^\s\"'`,;\\]{6,500})",
    re.IGNORECASE,
)
_CODE_OR_PLACEHOLDER = re.compile(r"[\[$<{%(/]|.*(?:[(\[{]|://)")
_NAME = re.compile(r"[a-z_]+\d{0,3}(?:\.[A-Za-z_]\w*)+[).:]*|(?:[a-z]+\d{0,3}_+)+[a-z]*\d{0,3}[).:]*")


def redact(text: str, is_name: Callable[[str, int], bool] | None = None) -> str:
    """In source code, `is_name` says whether what starts at an offset of a text is a name, which is no secret."""
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(lambda found: _mark("private_key") + "\n" * found[0].count("\n"), text)
    text = _TOKEN.sub(lambda found: _mark(found.lastgroup or "token"), text)
    text = _URL_PASSWORD.sub(lambda found: found[1] + _mark("password"), text)
    text = _AUTHORIZATION.sub(lambda found: found[1] + _mark("token") if _looks_random(found[2]) else found[0], text)

    def assigned(found: re.Match[str]) -> str:
        redacted = _redact_assigned(found)
        may_be_name = redacted != found[0] and not found["quote"]
        return found[0] if may_be_name and is_name and is_name(text, found.start("value")) else redacted

    return _ASSIGNED.sub(assigned, text)


def _redact_assigned(found: re.Match[str]) -> str:
    value = found["value"]
    if _CODE_OR_PLACEHOLDER.match(value) or (not found["quote"] and _NAME.fullmatch(value)):
        return found[0]
    if found["word"].lower().startswith("p") and "key" not in found["word"].lower():
        return found["name"] + _mark("password") if _mixes_letters_and_digits(value) else found[0]
    return found["name"] + _mark("secret") if _looks_random(value) else found[0]


def _mixes_letters_and_digits(value: str) -> bool:
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def _looks_random(value: str) -> bool:
    return len(value) >= 16 and len(set(value)) >= 8 and _mixes_letters_and_digits(value)


def _mark(kind: str) -> str:
    return f"[REDACTED:{kind}]"
