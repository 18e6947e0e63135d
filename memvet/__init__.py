"""Install a file-based memory for coding agents, prove that it works, and keep it healthy."""

__version__ = "0.2.0"
