"""Tell functions of one name apart by the labels of their arguments: `open(path:)` is not `open(url:)`."""

from __future__ import annotations

from icn.code.facts import OPTIONAL_LABEL, TRAILING_LABEL


def accepts(parameters: str, arguments: str) -> bool:
    given = arguments.split()
    taken = {0}  # how many arguments the parameters so far may have taken
    for parameter in parameters.split():
        label = parameter.rstrip(OPTIONAL_LABEL)
        after = {count + 1 for count in taken if given[count : count + 1] in ([label], [TRAILING_LABEL])}
        taken = after | taken if parameter != label else after
    return len(given) in taken
