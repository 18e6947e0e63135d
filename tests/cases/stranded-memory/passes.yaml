base: by-hand
files:
  ~/.claude/projects/-nowhere-shop/memory/stack.md: A fact.
  ~/.claude/projects/-nowhere-blog/session.jsonl: ""
  ~/.claude/projects/-usr/memory/stack.md: A fact about a folder that exists.
  memvet-adopted.json: '{"format": 1, "folders": {"-nowhere-shop": {"stack.md": "stack.md"}}}'
