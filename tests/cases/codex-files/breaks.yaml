base: by-hand
files:
  ~/.codex/AGENTS.md: Be brief.
  ~/.codex/hooks.json: "{}"
shell: |
  mkdir -p .claude/memvet
  echo "{\"agents\": [\"codex\"], \"codex_home\": \"$HOME/.codex\"}" > .claude/memvet/install.json
  chmod 666 .codex/hooks.json
findings:
  - ~/.claude/memvet/print-index error is missing
  - ~/.codex/hooks.json error can be changed by everybody
  - ~/.codex/skills error is missing
