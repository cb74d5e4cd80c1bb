"""Knowledge that a repository already holds: in its reverts, its fixes, its comments and its decision records."""
