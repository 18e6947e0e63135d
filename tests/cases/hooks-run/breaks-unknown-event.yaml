base: by-hand
files:
  ~/.claude/settings.json: |
    {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh stop"}]}]}}
findings:
  - "~/.claude/settings.json:1 error [Stop] has a Stop hook that ends with status 2: expected precompact or sessionend"
