"""Expressions, reduced to what finding a callee needs.

A chain is a root and the steps taken from it: `self.store.open().save` is `("self", "store", "open", CALL, "save")`.
Extraction replaces the root's name with what it is bound to; resolution follows the steps across files. Chains are
flat tuples of strings, so they are cheap to store and compare, and no depth of source makes them recurse.
"""

from __future__ import annotations

Chain = tuple[str, ...]
Chains = tuple[Chain, ...]  # alternatives

# Roots, once bound.
DEFINED = "<defined>"  # then the key of a definition in this file
IMPORT = "<import>"  # then the module, as the source spells it
FREE = "<free>"  # then a name that this file does not bind
WITHIN = "<within>"  # then the key of a class and a name that may be its member
UNKNOWN: Chain = ("<unknown>",)
BUILTIN: Chain = ("<builtin>",)
NOTHING: Chain = ("<nothing>",)

# Steps. Any other string is the name of a member.
CALL = "<call>"
NEW = "<new>"
INDEX = "<index>"
EACH = "<each>"
ENTER = "<enter>"
INSTANCE = "<instance>"  # of a type, or of any subclass
SUPER = "<super>"
SEQUENCE = "<sequence>"  # a collection of these
MAPPING = "<mapping>"
PLACES = ("<0>", "<1>", "<2>")  # a tuple that has this in that place; the member "0" takes it out again
CLASS = "<class>"  # cancels the next INSTANCE: `type[Store]`

MAX_STEPS = 32
MAX_ALTERNATIVES = 6


def is_name(step: str) -> bool:
    return step[:1] != "<"


def extend(chains: Chains, steps: Chain) -> Chains:
    if not steps:
        return chains
    if len(chains) == 1 and (chain := chains[0]) != NOTHING and len(chain) + len(steps) <= MAX_STEPS:
        return (chain + steps,)
    return tuple(
        [chain + steps if len(chain) + len(steps) <= MAX_STEPS else UNKNOWN for chain in chains if chain != NOTHING]
    )


def instances(types: Chains) -> Chains:
    return tuple([chain[:-1] if chain[-1] == CLASS else (*chain, INSTANCE) for chain in types if chain != NOTHING])


def union(chains: list[Chain]) -> Chains:
    distinct = tuple(dict.fromkeys(chains))
    return distinct if len(distinct) <= MAX_ALTERNATIVES else (UNKNOWN,)
