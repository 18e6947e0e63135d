base: by-hand
files:
  ~/.claude/settings.json: |
    {"permissions": {
      "allow": ["Read(~/.claude/projects/**)", "Bash(memvet explain *)"],
      "deny": ["Read(~/.claude/*.md)", "Read(~/.ssh/**)"]
    }}
