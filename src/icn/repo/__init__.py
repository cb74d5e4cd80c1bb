"""Which repository a folder is, and where its data lives."""
