"""Methods that the strings, collections and promises of most languages have.

An unresolved call of one is most likely not the project's, so its name alone is too little evidence for an edge.
"""

from icn.languages import language_for

_NAMES = """add all any append as_ref as_str at catch clear clone collect concat contains copy count decode delete
    each encode ends_with entries equals extend filter find first flat_map for_each format from get has hash_code
    includes index_of insert into is_empty items iter join keys last len length lower lstrip map match next pop push
    put reduce remove replace reverse rstrip select set size slice some sort split splitlines starts_with strip test
    then to_s to_string trim unwrap update upper values"""
_SPELT_PLAINLY = frozenset(_NAMES.replace("_", "").split())


def may_be_standard(caller_path: str, guess_name: str) -> bool:
    """Where `this` is implied, a call that may have a receiver may as well be of a plain function."""
    owner, _, name = guess_name.rpartition(".")
    if name.replace("_", "").lower() not in _SPELT_PLAINLY:
        return False
    language = language_for(caller_path)
    return bool(owner) or language is None or language.lookup == "lexical"


def cannot_mean(caller_path: str, guess_path: str, guess_name: str) -> bool:
    """For `x.name()`."""
    language = language_for(caller_path)
    if language is None:
        return False
    owner, _, name = guess_name.rpartition(".")
    is_own_function = language.own_functions_are_bare and not owner and guess_path == caller_path
    return is_own_function or name in language.standard_methods
