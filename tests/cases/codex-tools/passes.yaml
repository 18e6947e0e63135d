base: installed
shell: $PYTHON -m memvet install --agent=claude,codex
