"""What a checkout holds and held: its files, their stamps, their history in git, and line diffs."""
