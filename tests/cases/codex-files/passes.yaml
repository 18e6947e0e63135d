base: by-hand
files:
  ~/.codex/AGENTS.override.md: Be brief.
  ~/.codex/hooks.json: "{}"
  ~/.claude/memvet/print-index: "#!/bin/sh\n"
shell: |
  mkdir -p .claude/memvet
  echo "{\"agents\": [\"codex\"], \"codex_home\": \"$HOME/.codex\"}" > .claude/memvet/install.json
  ln -s ../.claude/skills .codex/skills
