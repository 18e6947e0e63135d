"""Render a Run. Its text is already free of secrets and control characters; each format adds its own escaping."""
