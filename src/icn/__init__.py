"""Infinite Code Next: a memory for coding agents, anchored to the code that it is about."""

__version__ = "0.1.0"
