base: by-hand
files:
  ~/.codex/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "~/.claude/memvet/print-index"}]}]}}'
  ~/.claude/memvet/print-index: "#!/bin/sh\n"
shell: |
  mkdir -p .claude/memvet
  echo "{\"agents\": [\"codex\"], \"codex_home\": \"$HOME/.codex\"}" > .claude/memvet/install.json
  chmod +x .claude/memvet/print-index
findings:
  - "~/.claude/memvet/print-index error does not print the index (status 0: no output)"
