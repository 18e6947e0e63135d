base: by-hand
files:
  ~/.claude/settings.json: |
    {
      // mine
      "model": "opus"
    }
findings:
  - "~/.claude/settings.json:2 error is ignored by the client: it has a comment"
