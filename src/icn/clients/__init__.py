"""Agent clients: a file for each, beside `adapter.py`, which says what such a file holds."""
