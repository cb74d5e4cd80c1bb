"""Readers for the stores of other memory tools."""
