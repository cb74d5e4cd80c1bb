"""Fingerprints, similarity and the cascade. Pure functions: git and SQL are the caller's business."""
