"""Tell from a shell command which lines of which files it prints, and which files it plainly writes.

Codex has no read tool, and every agent edits with `sed -i` now and then. This only reads the command's words:
nothing is run, and a command that it cannot follow counts as one that may have changed anything.
"""

from __future__ import annotations

import os
import re
import shlex

from icn.clients.adapter import Stages

_MOST_CHARACTERS = 20_000
_MOST_GLOB_MATCHES = 50
_PRINT_WHOLE = {"cat", "nl", "less", "more", "bat", "batcat", "tac", "type", "get-content", "gc"}
_PRINT_PART = {"head", "tail", "sed", "awk"}
_SEARCH = {"grep", "egrep", "rg", "ls", "wc", "pwd", "echo", "printf", "cut", "tr", "uniq", "tree", "diff", "cd"}
_GIT_QUERIES = {"diff", "log", "show", "status", "blame", "grep", "ls-files"}
_WRITE_OPERANDS = {"tee", "rm", "mv", "truncate"}
_WRAPPERS = {"sudo", "env", "time", "command", "exec", "nice", "do", "then", "else", "{", "!"}
_PUNCTUATION = "();<>|&\n"


class Effects:
    """Paths are absolute."""

    def __init__(self, command: str, cwd: str) -> None:
        self.reads: list[tuple[str, Stages]] = []
        self.writes: list[str] = []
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
        while words and (words[0] in _WRAPPERS or "=" in words[0]):
            words = words[1:]
        if not words:
            return piped
        program, arguments = os.path.basename(words[0]).lower(), words[1:]
        operands = [word for word in arguments if not word.startswith("-")]
        in_place = program in ("sed", "perl") and any(re.match(r"-[nEprs0]*i|--in-place", word) for word in arguments)
        if program in ("bash", "sh", "zsh") and operands and any(re.fullmatch(r"-\w*c", word) for word in arguments):
            self._follow(operands[0])
        elif program == "cd" and operands and os.path.isdir(self._absolute(operands[0])):
            self._cwd = self._absolute(operands[0])
        elif in_place or program in _WRITE_OPERANDS or program == "cp":
            self.only_looks = False
            self.writes += self._files(operands[-1:] if program == "cp" else operands)
        elif program in _PRINT_WHOLE | _PRINT_PART:
            sources: list[tuple[str, Stages]] = [(path, []) for path in self._files(operands)] or piped
            kept = _slices(program, arguments)
            return [(path, [*stages, kept] if kept else stages) for path, stages in sources] if prints else []
        elif program not in _SEARCH and not (program == "git" and _GIT_QUERIES.intersection(arguments[:1])):
            self.only_looks = False
        return []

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
        return os.path.join(self._cwd, os.path.expanduser(path))


def selected_lines(stages: Stages, line_count: int) -> list[int]:
    lines = list(range(1, line_count + 1))
    for slices in stages:
        lines = sorted({line for kept in slices for line in lines[kept]})
    return lines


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
        count = re.search(r"(?:^| )(?:-n ?|--lines[= ]|-)([+-]?)(\d+)", text)
        sign, number = (count[1], int(count[2])) if count else ("", 10)
        if program == "head":
            return [slice(-number if sign == "-" else number)]
        return [slice(max(number - 1, 0) if sign == "+" else -number, None)]
    if program == "sed" and re.search(r"(?:^| )(?:-\w*n|--quiet)", text) and "/p" not in text:
        ranges = re.findall(r"(?:^|[ ;])(\d+)(?:,(\+?\d+|\$))? ?p\b", text)
        return [_range(first, last or first) for first, last in ranges]
    if program == "awk":
        return [_range(*ends) for ends in re.findall(r"NR *[>=]=? *(\d+) *(?:&&|,) *NR *[<=]=? *(\d+)", text)]
    return []


def _range(first: str, last: str) -> slice:
    end = None if last == "$" else int(last) + (int(first) if last.startswith("+") else 0)
    return slice(max(int(first) - 1, 0), end)
