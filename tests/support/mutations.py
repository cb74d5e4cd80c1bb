"""Edit each token of a definition in turn, and say which edits leave a memory on it trusted.

The tokens come from a lexer of its own, and the list of trivia is written here again, so that neither can share a
mistake with the fingerprints. Nothing here names a language but Python, whose compiler is always at hand.
"""

import ast
import re
import warnings
from dataclasses import dataclass

from icn.anchors.cascade import judge
from icn.anchors.changes import FileChange, TreeChanges
from icn.anchors.regions import SourceFile

TOKEN = re.compile(rb"\w+|[^\w\s\x80-\xff]")
OTHER_MARK = dict(zip(b"+-*/<>=!&|.,;:?()[]{}\"'", b"-+/*><!=|&,.,;:[]()()'\"", strict=True))
COMMENT = re.compile("comment|marginalia")
LONGEST = 400  # bytes of a definition; each edit parses it again


@dataclass(frozen=True)
class Edit:
    how: str
    start: int
    end: int
    new: bytes
    file: SourceFile

    @property
    def old(self):
        return self.file.data[self.start : self.end]

    @property
    def data(self):
        return self.file.data[: self.start] + self.new + self.file.data[self.end :]

    def __str__(self):
        before, after = self.file.data[max(self.start - 50, 0) : self.start], self.file.data[self.end : self.end + 30]
        return f"{self.file.path} {self.how}: {before!r} [{self.old!r} -> {self.new!r}] {after!r}"


def specimens(path, data, rng):
    """Each short definition as a region of a file that holds little else than it, its holders and its attachments."""
    file = SourceFile(path, data)
    if file.parsed is None or file.parsed.source != data:
        return
    for definition in rng.sample(file.parsed.definitions, len(file.parsed.definitions)):
        if definition.node.end_byte - definition.start_byte <= LONGEST:
            alone = SourceFile(path, _without_neighbours(file.parsed, definition))
            found = [] if alone.has_errors else alone.by_name.get(definition.symbol.name, [])
            if len(found) == 1 and found[0].place.symbol and len(alone.data) <= 2 * LONGEST:
                yield found[0]


def _without_neighbours(parsed, definition):
    source, node, cuts = parsed.source, definition.node, []
    first = _first_line(parsed, definition)
    starts = {it.node.start_byte for it in parsed.definitions}
    opening = next(it for it in parsed.tree.root_node.named_children if "comment" not in it.type)
    while node.parent:
        for other in node.parent.named_children:
            opens_file = other == opening
            is_apart = other.end_point[0] < first or other.start_point[0] > definition.node.end_point[0] + 1
            is_member = other.start_byte in starts or "comment" in other.type or node.parent.parent is None
            if other != node and is_apart and is_member and (other.start_byte in starts or not opens_file):
                cuts.append(other.byte_range)
        node = node.parent
    for start, end in sorted(cuts, reverse=True):
        source = source[:start] + source[end:]
    return re.sub(rb"\n\s*\n", b"\n\n", source)


def _first_line(parsed, definition):
    """From 0. Lines of attributes above it are attached, whatever the grammar makes of them, past comments too."""
    lines, first = parsed.source.split(b"\n"), definition.symbol.line - 1
    if parsed.source[: definition.start_byte].rpartition(b"\n")[2].strip():
        return first  # what is above belongs to whatever opens the line
    for row in reversed(range(first)):
        if re.fullmatch(rb"\s*(?:@[A-Z][\w.]*(?:\(.*\))?|#?\[[A-Za-z].*\]|//go:(?!build|gen).*)", lines[row]):
            first = row
        elif not re.match(rb"\s*(?://|# |/\*|\*|$)", lines[row]):
            break
    return first


def edits_of(region):
    """Change, drop, swap, re-indent, break before and join each token, but for those of comments."""
    file, parsed = region.file, region.file.parsed
    definition = _definition_of(region)
    first = _first_line(parsed, definition)
    start = definition.start_byte
    if first < definition.symbol.line - 1:
        start = sum(len(line) + 1 for line in file.data.split(b"\n")[:first])
    tokens = [
        it for it in TOKEN.finditer(file.data, start, definition.node.end_byte) if not _is_remark(parsed, it.start())
    ]
    for previous, token, following in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        (at, end), word = token.span(), token[0]
        other = word + b"1" if re.match(rb"\w", word) else bytes([OTHER_MARK.get(word[0], ord("+"))])
        yield Edit("change", at, end, other, file)
        yield Edit("drop", at, end, b"", file)
        if following and following[0] != word and not (gap := file.data[end : following.start()]).strip():
            yield Edit("swap", at, following.end(), following[0] + gap + word, file)
        margin = file.data[file.data.rfind(b"\n", 0, at) + 1 : at]
        if not margin.strip():
            yield Edit("indent", at, at, b"    ", file)
            if margin:
                yield Edit("dedent", at - min(len(margin), 4), at, b"", file)
        else:
            yield Edit("break", at, at, b"\n" + re.match(rb"\s*", margin)[0], file)
        if previous and file.data[previous.end() : at].isspace():
            yield Edit("join", previous.end(), at, b"", file)


def _definition_of(region):
    return next(it for it in region.file.parsed.definitions if it.symbol.name == region.place.symbol)


def _is_remark(parsed, byte):
    node = parsed.tree.root_node.descendant_for_byte_range(byte, byte + 1)
    if node.type == "preproc_arg":  # a macro's text, comments and all
        return bool(re.search(rb"/[/*]", parsed.source[node.start_byte : byte + 2]))
    while node:
        if COMMENT.search(node.type):
            return not node.text.startswith(b"//go:")
        if parsed.language.syntax.is_docstring(node):
            return True
        node = node.parent
    return False


def trusted_edits(region, edits):
    """Each with the region on which the memory then is."""
    snapshot, path = region.snapshot(), region.file.path
    for edit in edits:
        tree = TreeChanges({path: FileChange(path, region.file, SourceFile(path, edit.data))})
        verdict = judge([snapshot], None, tree)
        if verdict.status == "ACTIVE" and verdict.region.hidden == region.hidden:
            yield edit, verdict.region


def is_rename(edit, region, now):
    """Of its own name, or of a name that nothing mentions again before the end of the block that declares it."""
    name = _definition_of(region).name_node
    if name.start_byte <= edit.start <= edit.end <= name.end_byte and (edit.old or "string" in name.type):
        return True
    if now.place != region.place and name.start_byte <= edit.end and edit.start <= name.end_byte + 1:
        return True  # one byte on, for a title's closing quote
    words = TOKEN.findall(edit.new)
    if edit.how in ("indent", "dedent", "break") or len(words) != 1 or not re.fullmatch(rb"\w+", edit.old):
        return False
    node = edit.file.parsed.tree.root_node.descendant_for_byte_range(edit.start, edit.end)
    scope = node
    while scope.parent and not re.search(
        "function|method|lambda|closure|block|for_|catch|_arm|init|constructor", scope.type
    ):
        scope = scope.parent
    again = re.compile(rb"(?<![\w.])(?<!->)(?<!::)%s\b(?!\s*(?::|=[^=]))" % edit.old)
    later = (it.start() for it in again.finditer(edit.file.data, edit.end, scope.end_byte))
    leaves = (edit.file.parsed.tree.root_node.descendant_for_byte_range(at, at + 1) for at in later)
    return bool(re.search("identifier|name|parameter", node.type)) and (
        edit.old == b"_" or not any(leaf.type == node.type for leaf in leaves)
    )


def outcome_by_list(edit, now):
    """Where no compiler is at hand: the same tree but for space, grouping, semicolons, closing commas, `function`."""
    if now.file.parsed.tree.root_node.has_error > edit.file.parsed.tree.root_node.has_error or now.file.has_errors:
        return "do not compile"  # its own text is whole, as when it takes the closing brace of its class
    return "listed trivia" if _leaves(edit.file) == _leaves(now.file) else "false trust"


def outcome_by_compiler(before, after):
    return "do not compile" if after is None else "same program" if after == before else "false trust"


def _leaves(file):
    pending, found = [file.parsed.tree.root_node], []
    while pending:
        node = pending.pop()
        if COMMENT.search(node.type) or node.text == b";" or node.type in ("empty_statement", "function"):
            continue
        if node.type == "parenthesized_expression" or (node.type == "indented_block" and node.child_count == 1):
            pending += node.named_children
            continue
        is_text = re.search("string|heredoc", node.type) and not re.search("concatenated|redirect|_array", node.type)
        is_text = is_text and not any(re.search("substitution|interpol|arithmetic", it.type) for it in node.children)
        text = re.sub(rb"/[/*].*|\\$", b"", node.text, flags=re.M) if node.type == "preproc_arg" else node.text
        kind = "number" if text.isdigit() and not node.children else node.type  # Bash's grammar wavers
        found.append((kind, text if is_text else b"" if node.children else b"".join(text.split())))
        parts = [] if is_text else node.children
        last = len(parts) - 1
        pending += (
            part
            for at, part in enumerate(parts)
            if not (part.type == "," and (at == last or parts[at + 1].type in (")", "]", "}", ">")))
        )
    return found


def python_tree(data):
    """What Python's compiler makes of it, without docstrings and `pass`. None if it rejects it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(data)
    except (SyntaxError, ValueError):
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.kind = None
        for field in ("body", "orelse", "finalbody"):
            if isinstance(body := getattr(node, field, None), list):
                body[:] = [it for it in body if not _does_nothing(it)]
    return ast.dump(tree)


def _does_nothing(statement):
    is_text = isinstance(statement, ast.Expr) and isinstance(getattr(statement.value, "value", None), str)
    return is_text or isinstance(statement, ast.Pass)
