"""From one parsed file to its facts. Nothing here looks at another file."""
