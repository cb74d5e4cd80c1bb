"""The `record` and `memory` tools: write, read and maintain memories."""
