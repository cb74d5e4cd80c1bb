"""The `agit` tool: checkpoints of the working tree."""
