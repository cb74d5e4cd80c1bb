"""The interfaces that a type fits without saying so, as in Go.

Without them, a method that is only ever called through an interface would seem to have no callers. Methods are
compared by name and number of parameters, so a fit is likely, never certain.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from icn.code import facts as f

if TYPE_CHECKING:
    from icn.code.resolution.evaluation import Evaluator
    from icn.code.resolution.values import Place


def fitted_interfaces(evaluator: Evaluator, place: Place) -> list[Place]:
    """Each interface is filed under one of its methods, so only those that stand a chance are compared."""
    project = evaluator.project
    own = project.remember(_methods, evaluator, place)
    candidates = [
        (path, key)
        for name, _ in sorted(own)
        for path in project.declaring(evaluator.language.family, f.METHODS, name)
        for key in project.entry(path, f.METHODS, name)
    ]
    return [other for other in candidates if other != place and project.remember(_methods, evaluator, other) <= own]


def _methods(evaluator: Evaluator, place: Place) -> set[tuple[str, int]]:
    classes = evaluator.classes
    parts = [part for ancestor in classes.lineage(place).classes for part in classes.holders(ancestor, f.METHODS)]
    return {method for part in parts for method in evaluator.project.entry(*part, f.METHODS) or ()}
