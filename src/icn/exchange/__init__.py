"""Knowledge that leaves or enters a store: export, import, team sync and harvest."""
