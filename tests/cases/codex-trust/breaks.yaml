base: by-hand
files:
  ~/.codex/hooks.json: '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "~/.claude/memvet/print-index"}]}]}}'
shell: |
  mkdir -p .claude/memvet
  echo "{\"agents\": [\"codex\"], \"codex_home\": \"$HOME/.codex\"}" > .claude/memvet/install.json
  printf '[hooks.state."%s:session_start:1:0"]\ntrusted_hash = "sha256:0"\n' "$HOME/.codex/hooks.json" > .codex/config.toml
findings:
  - ~/.codex/hooks.json:1 note has a hook that Codex skips until you approve it
