"""Replace secrets with `[REDACTED:<kind>]` before anything is stored.

A secret is known by the shape of its value, never by a nearby word alone, so "the password is checked twice"
stays as it is. Redacting twice changes nothing, and line numbers are kept.

Fingerprints are taken of redacted text, so a change to what is matched can flag memories that are already stored.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from icn.regexes import regex

# Each pattern starts with a literal or at a word boundary and has bounded or disjoint repeats: linear on any input.
_TOKENS = {
    "aws_key": r"(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    "github_token": r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}",
    "gitlab_token": r"glpat-[\w-]{20,}",
    "slack_token": r"(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}|https://hooks\.slack\.com/services/[\w/]{20,}",
    "stripe_key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}",
    "api_key": r"sk-(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Za-z0-9]{16})[\w-]{20,}|AIza[\w-]{35}|hf_[A-Za-z0-9]{30,}"
    r"|SG\.[\w-]{20,24}\.[\w-]{40,}|gsk_[A-Za-z0-9]{40,}|do[opr]_v1_[0-9a-f]{64}|shp(?:at|ca|pa|ss)_[0-9a-f]{32}",
    "google_token": r"ya29\.[\w-]{30,}|GOCSPX-[\w-]{24,}",
    "vault_token": r"hv[sb]\.(?=[\w-]{0,80}\d)[\w-]{24,}",
    "bot_token": r"\d{8,10}:AA[\w-]{33}|https://discord(?:app)?\.com/api/webhooks/\d{1,30}/[\w-]{30,}",
    "age_key": r"AGE-SECRET-KEY-1[0-9A-Z]{50,}",
    "registry_token": r"dckr_pat_[\w-]{24,}|npm_[A-Za-z0-9]{36}|pypi-Ag[\w-]{40,}",
    "jwt": r"eyJ[\w-]{8,4096}\.e[\w-]{2,8192}\.[\w-]{8,}",
}
_TOKEN = regex(
    r"(?<![A-Za-z0-9])(?:" + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _TOKENS.items()) + ")", re.ASCII
)
# Key material is base64 and header lines. Stopping at anything else keeps the prose after a key that was cut off.
_PRIVATE_KEY = regex(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[\s\"'+,]|\\[rn]){1,80}+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*+))++"
    r"(?:(?:[\s\"'+,]|\\[rn]|[A-Za-z0-9/=]){0,120}?-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?"
)
_URL_PASSWORD = regex(r"(://[^\s:/@'\"\[]{0,100}:)(?![\[$<{%]|pass(?:word)?@)([^\s/'\"]{3,200})(?=@)")
# What leads up to a value, and the value, which is a secret if it looks random.
_TOKEN_PLACES = (
    regex(r"((?:[Bb]earer|Basic) +)([\w.~+/-]{16,}=*)"),
    regex(r"(://)([\w-]{20,200})(?=@)"),
    regex(r"(&(?:sig|[\w-]{0,10}Signature)=)([\w%+/=-]{16,})"),
    regex(r"(\[REDACTED:aws_key\].{0,60}?[^\w/+])([A-Za-z0-9/+]{40})(?![\w/+])"),
)
_COMMAND_PASSWORD = regex(r"(-(?:-password +|(?:u|-user) +[\w.@-]{1,100}:)[\"']?)(?![\[$<{%])([^\s\"'`]{6,200})")
_IN_EVERY_NAME = ("pass", "pwd", "secret", "token", "session", "key")
_NAMED = regex(
    r"(?P<name>(?:(?P<password>passw(?:or)?d|pwd|passphrase|_pass)|secret|token|session_?id"
    r"|(?:api|access|private|account|signing|encryption|master|auth)[ _-]?key)"
    r"(?:[ _-]?(?:access[ _-]?)?key(?:_base)?)?[\"'*`]{0,2}"
    r"(?:(?P<assigned>(?:: ?&?str(?:ing)?)?[ \t]{0,8}(?:=>|:=|[:=])[ \t]{0,8})|(?: is| was)? |>)(?P<quote>[\"'`])?)"
    r"(?=(?P<value>(?(quote)[^\s\"'`\\]|(?!&\w+=|</)[^\s\"'`,;\\]){6,500}))",
    re.IGNORECASE,
)
_PLACEHOLDER = regex(r"[\[$<{%(]|/[a-z]+\b|.*(?:[\[{]|://)")
_CODE = regex(r".*\(.*|[a-z_]+\d{0,3}(?:\.[A-Za-z_]\w*)+[).:]*|(?:[a-z]+\d{0,3}_+)+[a-z]*\d{0,3}[).:]*")
_HASH_NAME = regex(r"(?:sha-?\d+|md5|argon2|pbkdf2|base64|utf-?8)[-a-z]*\W*", re.IGNORECASE)
_SETTING = regex(  # a secret's name and all that is given to it, unless that is a placeholder or a common word
    r"""(?im)((?:passw(?:or)?d|passphrase|_pwd|_pass|secret|token|(?:api|access|private|secret)[_-]?key)["']?"""
    r"""(?:=|>(?=[^<\n]{1,200}</)"""
    r"""|[ \t]{0,8}(?:[:?]?=|:)[ \t]{0,8}(?=(?:["'].{1,200}["']|\S{1,200}),?(?:[ \t]+#|[ \t]*$)))"""
    r"""(["'])?)(?![\[$<{%(=!*&/~`]|(?:true|false|null|none|required|string|write|read)\b)"""
    r"""(?(2)(?:(?!\2).){4,200}|[^\s"'<(]{4,200}+(?!\())"""
)
_ARGUMENT = regex(  # a command gives it with no `=`: `ENV DB_PASSWORD x`, `mysql -px`, `sshpass -p x`
    r"""(?m)((?:^[ \t]{0,16}(?:ENV|setenv|set -\w{1,3}) +\w{0,60}?(?i:passw(?:or)?d|_pass|secret|token|api_?key) +"""
    r"""|\b(?:mysql|mariadb)[\w-]{0,10} (?:[^\n|;&]{0,200}? )?-p"""
    r"""|\b(?:sshpass |(?:docker|podman) login (?:[^\n|;&]{0,200}? )?)-p *)["']?)"""
    r"""(?![\[$<{%(=`-])[^\s"']{4,200}"""
)
_NEAR_A_PASSWORD = regex(
    r"pass[wp]|_pass|pwd|secret|token|session_?id|key\W{0,3}[:=>]|api_?key |:\S{1,200}@|-u(?:ser)? | -p"
)
_PIECE = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def redact(text: str, is_name: Callable[[str, int], bool] | None = None) -> str:
    """In source code, `is_name` says whether what starts at an offset of a text is a name, which is no secret."""
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(lambda found: _mark("private_key") + "\n" * found[0].count("\n"), text)
    text = _TOKEN.sub(lambda found: _mark(found.lastgroup or "token"), text)
    text = _URL_PASSWORD.sub(lambda found: found[1] + _mark("password"), text)
    text = _COMMAND_PASSWORD.sub(lambda found: found[1] + _mark("password") if _is_mixed(found[2]) else found[0], text)
    for place in _TOKEN_PLACES:
        text = place.sub(lambda found: found[1] + _mark("token") if _looks_random(found[2]) else found[0], text)
    return _redact_named(text, is_name) if _may_name_a_secret(text) else text


def redact_settings(text: str) -> str:
    """For scripts and settings, where a bare word is a value: whatever is given to a secret's name is one."""
    text = _ARGUMENT.sub(lambda found: found[1] + _mark("secret"), redact(text))
    return _SETTING.sub(lambda found: found[1] + _mark("secret"), text) if _may_name_a_secret(text) else text


def redact_passwords(text: str) -> str:
    """`redact_settings` for the lines that may have a password: enough for the index, whose words are never keys."""
    lines, may_have_one = text.split("\n"), _NEAR_A_PASSWORD.search
    numbers = [number for number, line in enumerate(lines) if may_have_one(line.lower())]
    for number, line in zip(numbers, redact_settings("\n".join(lines[n] for n in numbers)).split("\n"), strict=False):
        lines[number] = line
    return "\n".join(lines)


def _may_name_a_secret(text: str) -> bool:
    """Most texts are spared the slowest patterns."""
    return any(map(text.lower().__contains__, _IN_EVERY_NAME))


def _redact_named(text: str, is_name: Callable[[str, int], bool] | None) -> str:
    kept, position = [], 0
    for found in _NAMED.finditer(text):
        start, end = found.span("value")
        if start >= position and _is_secret(found) and (found["quote"] or not is_name or not is_name(text, start)):
            kept += [text[position:start], _mark("password" if found["password"] else "secret")]
            position = end
    return "".join([*kept, text[position:]])


def _is_secret(found: re.Match[str]) -> bool:
    """The less plainly a value is given to a secret's name, the more it must look like one."""
    value, is_quoted = found["value"], bool(found["quote"])
    if _PLACEHOLDER.match(value) or (not is_quoted and _CODE.fullmatch(value)):
        return False
    has_symbol = re.search(r"[A-Za-z\d][!@#$%^&*]", value) is not None
    if not found["assigned"]:
        is_strong_password = bool(found["password"]) and has_symbol and _is_mixed(value)
        return is_strong_password or (_looks_random(value) and re.fullmatch(r"[\w+/.-]{20,}=*\.?", value) is not None)
    if found["password"]:
        return (_is_mixed(value) or (has_symbol and is_quoted)) and not _HASH_NAME.fullmatch(value)
    return _is_long_and_mixed(value) if is_quoted else _looks_random(value)


def _is_mixed(value: str) -> bool:
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def _is_long_and_mixed(value: str) -> bool:
    return len(value) >= 16 and len(set(value)) >= 8 and _is_mixed(value)


def _looks_random(value: str) -> bool:
    """Not several words and a number or two, as in `Base64UrlEncodedValue`."""
    pieces = _PIECE.findall(value)
    is_wordy = 4 <= len(pieces) <= len("".join(pieces)) / 3.5 and sum(map(str.isdigit, pieces)) <= 2
    return _is_long_and_mixed(value) and not is_wordy


def _mark(kind: str) -> str:
    return f"[REDACTED:{kind}]"
