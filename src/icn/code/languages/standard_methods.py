"""Methods that the strings, collections and promises of most languages have.

An unresolved call of one is most likely not the project's, so its name alone is too little evidence for an edge.
"""

_NAMES = """add all any append as_ref as_str at catch clear clone collect concat contains copy count delete each
    ends_with entries equals extend filter find first flat_map for_each format from get has hash_code includes index_of
    insert into is_empty items iter join keys last len length lower map match next pop push put reduce remove replace
    reverse select set size slice some sort split starts_with strip test then to_s to_string trim unwrap update
    values"""
_SPELT_PLAINLY = frozenset(_NAMES.replace("_", "").split())


def is_standard_method(name: str) -> bool:
    return name.replace("_", "").lower() in _SPELT_PLAINLY
