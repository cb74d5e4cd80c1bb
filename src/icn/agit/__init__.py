"""Checkpoints of the working tree, kept apart from the user's own git."""
