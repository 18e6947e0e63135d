"""Find the paths and symbols that a text mentions, and judge those that no longer exist."""
