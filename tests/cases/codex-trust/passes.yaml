base: installed
shell: |
  .claude/memvet/memvet install --python="$PYTHON" --scheduler=none --agent=claude,codex
  printf '[hooks.state."%s:session_start:0:0"]\ntrusted_hash = "sha256:0"\n' "$HOME/.codex/hooks.json" > .codex/config.toml
