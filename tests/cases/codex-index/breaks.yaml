base: by-hand
files:
  ~/.codex/hooks.json: '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "~/.claude/memvet/print-index"}]}]}}'
shell: |
  mkdir -p .claude/memvet
  echo "{\"agents\": [\"codex\"], \"codex_home\": \"$HOME/.codex\"}" > .claude/memvet/install.json
findings:
  - ~/.codex/hooks.json error does not register the hook for SessionStart
