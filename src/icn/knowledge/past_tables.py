"""The tables of `repo.db` that remember code which is gone, so that deleting a cache does not forget it."""

TABLES: list[str] = []
