"""Run the real Claude Code against a stand-in for its API, to see what a model would be shown and allowed."""
