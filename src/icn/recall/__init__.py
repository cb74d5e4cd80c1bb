"""Answers to questions, drawn from the code graph and the knowledge on it."""
