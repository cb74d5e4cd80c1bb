"""The durable side: an append-only log of events, and the memories, links and trust that follow from it."""
