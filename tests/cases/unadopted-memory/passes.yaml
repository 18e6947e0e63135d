base: by-hand
files:
  ~/.claude/projects/-usr/memory/a.md: A fact.
  memvet-adopted.json: '{"format": 1, "folders": {"-usr": {"a.md": "a.md"}}}'
