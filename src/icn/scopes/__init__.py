"""Scopes: where a memory is shown. Pure functions that hooks import, so they need only the standard library."""
