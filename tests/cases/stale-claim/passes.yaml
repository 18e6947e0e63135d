# The old claim's file has been committed by hand since.
memories: {a.md: {}, b.md: {}}
shell: |
  claims=$HOME/.local/state/memvet/claims; mkdir -p "$claims"
  cd "$MEMORY"; git init -q; git add .; git commit -qm first
  printf '{"memory_dir": "%s", "path": "a.md", "session": "one"}' "$(pwd -P)" > "$claims/a.json"
  touch -t 202001010000 "$claims"/*
  echo more >> b.md
  printf '{"memory_dir": "%s", "path": "b.md", "session": "one"}' "$(pwd -P)" > "$claims/b.json"
