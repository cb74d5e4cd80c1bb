"""All SQL of `repo.db`. Each module is one subject, and its functions take a `connection.Store` first.

Hooks share `memories`, `placements`, `vouchings`, `verdicts`, `history` and `activity`, which import next to nothing.
`vectors` is the exception: a cache beside the store, which loses what the store erases.
"""
