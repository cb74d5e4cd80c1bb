"""The actions of `workspace`: opening a repository, and its upkeep."""
