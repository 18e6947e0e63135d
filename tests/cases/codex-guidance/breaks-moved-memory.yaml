base: installed
shell: |
  .claude/memvet/memvet install --python="$PYTHON" --scheduler=none --agent=claude,codex
  echo '{"autoMemoryDirectory": "~/notes"}' > .claude/settings.json
findings:
  - ~/.codex/AGENTS.md error [folder] does not name the memory folder, ~/notes
