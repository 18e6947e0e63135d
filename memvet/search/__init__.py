"""Ranked recall over the memory files, through a disposable SQLite FTS5 index."""
