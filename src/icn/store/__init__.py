"""All SQL of `repo.db`. Reading needs only the standard library, so hooks share it."""
