"""One memory, several agents: the inbox of proposals, and committing what one session wrote."""
