base: installed
files:
  ~/.claude/settings.json: |
    {"permissions": {
      "allow": ["Read", "mcp__memvet__*", "Bash(*/memvet-agent *)"],
      "ask": ["Bash", "Bash(git push *)"]
    }}
findings:
  - ~/.claude/settings.json:3 warning [Bash] has the `ask` rule Bash, which covers `memvet-agent`
