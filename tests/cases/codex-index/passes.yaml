base: by-hand
files:
  ~/.codex/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "~/.claude/memvet/print-index"}]}]}}'
  ~/.claude/memvet/print-index: "#!/bin/sh\ncat ~/.claude/projects/*/memory/MEMORY.md\n"
shell: |
  mkdir -p .claude/memvet
  echo "{\"agents\": [\"codex\"], \"codex_home\": \"$HOME/.codex\"}" > .claude/memvet/install.json
  chmod +x .claude/memvet/print-index
