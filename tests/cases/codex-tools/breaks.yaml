base: installed
shell: |
  $PYTHON -m memvet install --agent=claude,codex
  sed -i 's/, "--propose-only"//' .codex/config.toml
findings:
  - ~/.codex/config.toml error does not register `memvet mcp --propose-only`
