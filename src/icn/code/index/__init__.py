"""Keeping the stored graph equal to the working tree."""
