base: by-hand
files:
  ~/.claude/memvet/install.json: '{"permissions": true}'
  ~/.claude/settings.json: |
    {"permissions": {
      "allow": ["Read(~/.claude/*.json)", "Read(/.claude/**)", "Bash(memvet:*)"],
      "deny": ["Edit(~/.claude/**)"]
    }}
findings:
  - ~/.claude/settings.json warning [mcp] has no rule that allows the tool `search`
  - ~/.claude/settings.json warning [Read] has no rule that allows reading the memory folder
  - ~/.claude/settings.json warning [Bash] has no rule that allows `memvet-agent search`
  - ~/.claude/settings.json:2 warning [Bash(memvet:*)] lets the agent run the full `memvet` command unasked
  - ~/.claude/settings.json:3 warning [Edit(~/.claude/**)] has the `deny` rule Edit(~/.claude/**), which covers the memory folder
