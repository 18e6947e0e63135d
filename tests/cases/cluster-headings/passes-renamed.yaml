base: by-hand
files:
  MEMORY.md: "## Me\n## How I work (feedback)\n## Shop and blog\n## Links\n## Old things\n"
