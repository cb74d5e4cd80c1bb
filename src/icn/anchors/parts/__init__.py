"""Parts: what has a name in a file and is no symbol. Keys of settings, entries of maps, sections of documents."""
