"""The code graph of one checkout: rebuildable, and current at every call."""
