"""Tell from a shell command which lines of which files it prints, and which it plainly writes, and what it runs.

Codex has no read tool, and every agent edits with `sed -i` now and then. This only reads the command's words:
nothing is run, and a command that it cannot follow counts as one that may have changed anything.
"""

from __future__ import annotations

import os
import re
import shlex
from itertools import pairwise

from icn.clients.adapter import Stages
from icn.repo.gitdir import above, project_root

_MOST_CHARACTERS = 20_000
_MOST_GLOB_MATCHES = 50
_PRINT_WHOLE = {"cat", "nl", "less", "more", "bat", "batcat", "tac", "type", "get-content", "gc"}
_PRINT_PART = {"head", "tail", "sed", "awk"}
_GREPS = {"grep", "egrep", "fgrep", "rg", "ag", "ack", "select-string", "sls"}
_SEARCH = {"ls", "wc", "pwd", "echo", "printf", "cut", "tr", "uniq", "tree", "diff", "cd", "get-childitem", "gci"}
_GIT_QUERIES = {"diff", "log", "show", "status", "blame", "grep", "ls-files"}
_WRITE_OPERANDS = {"tee", "rm", "mv", "truncate", "touch", "set-content", "add-content", "out-file", "remove-item"}
_WRAPPERS = {"sudo", "env", "time", "command", "exec", "nice", "do", "then", "else", "{", "!"}
# These run the command that follows them, or that follows one of their `_RUNNING_VERBS`.
_RUNNERS = {*_WRAPPERS, "if", "while", "until", "nohup", "timeout", "xargs", "watch"}
_RUNNERS |= {"npx", "bunx", "uvx", "yarn", "pnpm"}
_RUNNING_VERBS = {"run", "exec", "dlx", "-m"}
_WITH_A_VERB = {"uv", "poetry", "pipenv", "pdm", "hatch", "pipx", "pixi", "rye", "conda"}
_WITH_A_VERB |= {"bundle", "npm", "pnpm", "yarn"}
_MOST_UNWRAPPED = 12
_PUNCTUATION = "();<>|&\n"


class Effects:
    """Paths are absolute."""

    def __init__(self, command: str, cwd: str) -> None:
        self.reads: list[tuple[str, Stages]] = []
        self.writes: list[str] = []
        self.commands: list[list[str]] = []
        self.searched: list[str] = []
        self.only_looks = True
        self._cwd = cwd
        self._follow(command)

    def _follow(self, command: str) -> None:
        try:
            tokens = _tokens(command)
        except ValueError:
            self.only_looks = False
            return
        words: list[str] = []
        piped: list[tuple[str, Stages]] = []
        for token in [*tokens, ";"]:
            if not token or token.strip(_PUNCTUATION) or "<" in token or ">" in token:
                words.append(token)
                continue
            piped = self._run(words, piped)
            words = []
            if token.strip() != "|":
                self.reads += piped
                piped = []

    def _run(self, words: list[str], piped: list[tuple[str, Stages]]) -> list[tuple[str, Stages]]:
        """Follow one simple command, and return what it prints."""
        words, prints = self._redirect(words)
        self.commands += _unwrapped(words)
        while words and (words[0] in _WRAPPERS or "=" in words[0]):
            words = words[1:]
        if not words:
            return piped
        program, arguments = os.path.basename(words[0]).lower(), words[1:]
        operands = [word for word in arguments if not word.startswith("-")]
        in_place = program in ("sed", "perl") and any(re.match(r"-[nEprs0]*i|--in-place", word) for word in arguments)
        if program in ("bash", "sh", "zsh") and operands and any(re.fullmatch(r"-\w*c", word) for word in arguments):
            self._follow(operands[0])
        elif program in ("cd", "set-location") and operands and os.path.isdir(self._absolute(operands[0])):
            self._cwd = self._absolute(operands[0])
        elif in_place or program in _WRITE_OPERANDS or program == "cp":
            self.only_looks = False
            self.writes += self._files(operands[-1:] if program == "cp" else operands)
        elif program in _PRINT_WHOLE | _PRINT_PART:
            sources: list[tuple[str, Stages]] = [(path, []) for path in self._files(operands)] or piped
            kept = _slices(program, arguments)
            return [(path, [*stages, kept] if kept else stages) for path, stages in sources] if prints else []
        elif program == "git":
            self._run_git(arguments, prints)
        elif program in _GREPS:
            self.searched += [self._cwd, *self._files(operands), *(path for path, _ in piped)] if prints else []
        elif program not in _SEARCH:
            self.only_looks = False
            if prints and program in ("xargs", "find") and _GREPS.intersection(arguments):
                self.searched.append(self._cwd)
        return []

    def _run_git(self, arguments: list[str], prints: bool) -> None:
        verb, *rest = _without_git_options(arguments) or [""]
        self.only_looks = self.only_looks and verb in _GIT_QUERIES
        if prints and verb in ("grep", "show"):
            folder = self._absolute(arguments[1]) if arguments[0] == "-C" else self._cwd
            top = project_root(above(folder)) or folder
            self.searched += [folder, top] if verb == "grep" else [top]
            named = (word.partition(":")[2] for word in rest if verb == "show" and ":" in word)
            self.searched += [os.path.join(folder if path.startswith(".") else top, path) for path in named]
            self.searched += self._files(rest) if verb == "grep" else []

    def _redirect(self, words: list[str]) -> tuple[list[str], bool]:
        """The words without their redirections, and whether the output still reaches the agent."""
        rest: list[str] = []
        prints, remaining = True, iter(words)
        for word in remaining:
            if word in (">", ">>", ">|", "&>", "&>>"):
                target = next(remaining, "")
                prints = prints and rest[-1:] == ["2"]
                if target != "/dev/null":
                    self.only_looks = False
                    self.writes.append(self._absolute(target))
            elif word != "<":
                rest.append(word)
        return rest, prints

    def _files(self, operands: list[str]) -> list[str]:
        paths = []
        for path in map(self._absolute, operands):
            if os.path.isfile(path):
                paths.append(path)
            elif "*" in os.path.basename(path):
                import glob

                paths += sorted(glob.glob(path))[:_MOST_GLOB_MATCHES]
        return paths

    def _absolute(self, path: str) -> str:
        return os.path.join(self._cwd, os.path.expanduser(path.replace("\0", "")))  # as a shell drops it


def selected_lines(stages: Stages, line_count: int) -> list[int]:
    lines = list(range(1, line_count + 1))
    for slices in stages:
        lines = sorted({line for kept in slices for line in lines[kept]})
    return lines


def _unwrapped(words: list[str]) -> list[list[str]]:
    """The command, and each that it may run in turn. Whether a wrapper's option takes a value is not known."""
    found = [words] if words else []
    for first, *rest in found:  # grows as it goes
        program = os.path.basename(first)
        takes_a_verb = program in _WITH_A_VERB or re.fullmatch(r"python[\d.]*\w?", program)
        if program == "git":
            inner = [[first, *_without_git_options(rest)]]
        elif takes_a_verb and _RUNNING_VERBS.intersection(rest[:1]):
            inner = _past_options(rest[1:])
        elif program in _RUNNERS or "=" in first:
            inner = _past_options(rest)
            inner = [each[1:] if program == "timeout" else each for each in inner]
        else:
            inner = []
        found += [each for each in inner if each and each not in found and len(found) < _MOST_UNWRAPPED]
    return found


def _past_options(words: list[str]) -> list[list[str]]:
    found = []
    for number, (before, word) in enumerate(pairwise(["", *words])):
        if not word.startswith("-"):
            found.append(words[number:])
            may_be_a_value = before.startswith("-") and before != "--" and "=" not in before
            if not may_be_a_value:
                break
    return found


def _without_git_options(arguments: list[str]) -> list[str]:
    while arguments and arguments[0].startswith("-"):
        arguments = arguments[2 if arguments[0] in ("-C", "-c") else 1 :]
    return arguments


def _tokens(command: str) -> list[str]:
    if "<<" in command:
        command = re.sub(r"(?sm)<<-?\s*['\"]?(\w+)['\"]?([^\n]*)\n.*?(?:^\s*\1$|\Z)", r"\2", command)
    if len(command) > _MOST_CHARACTERS:
        raise ValueError("too long to follow")
    lines = [line for line in command.replace("\\\n", " ").split("\n") if not line.lstrip().startswith("#")]
    lexer = shlex.shlex("\n".join(lines), posix=True, punctuation_chars=_PUNCTUATION)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    if os.name == "nt":
        lexer.escape = ""
    return list(lexer)


def _slices(program: str, arguments: list[str]) -> list[slice]:
    """The lines that the program keeps. Empty when it keeps all, or when that cannot be told."""
    text = " ".join(arguments)
    if program in ("head", "tail"):
        count = re.search(r"(?:^| )(?:-n ?|--lines[= ]|-)([+-]?)(\d{1,9})", text)
        sign, number = (count[1], int(count[2])) if count else ("", 10)
        if program == "head":
            return [slice(-number if sign == "-" else number)]
        return [slice(max(number - 1, 0) if sign == "+" else -number, None)]
    if program == "sed" and re.search(r"(?:^| )(?:-\w*n|--quiet)", text) and "/p" not in text:
        ranges = re.findall(r"(?:^|[ ;])(\d{1,9})(?:,(\+?\d{1,9}|\$))? ?p\b", text)
        return [_range(first, last or first) for first, last in ranges]
    if program in ("get-content", "gc") and (
        part := re.search(r"(?i)-(totalcount|head|first|tail|last) (\d{1,9})", text)
    ):
        return [slice(-int(part[2]), None) if part[1].lower() in ("tail", "last") else slice(int(part[2]))]
    if program == "awk":
        return [_range(*ends) for ends in re.findall(r"NR *[>=]=? *(\d{1,9}) *(?:&&|,) *NR *[<=]=? *(\d{1,9})", text)]
    return []


def _range(first: str, last: str) -> slice:
    end = None if last == "$" else int(last) + (int(first) if last.startswith("+") else 0)
    return slice(max(int(first) - 1, 0), end)
