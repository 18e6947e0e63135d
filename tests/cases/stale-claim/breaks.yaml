memories: {a.md: {}, b.md: {}}
shell: |
  claims=$HOME/.local/state/memvet/claims; mkdir -p "$claims"
  cd "$MEMORY"; git init -q; git add .; git commit -qm first
  echo more >> a.md
  printf '{"memory_dir": "%s", "path": "a.md", "session": "one"}' "$(pwd -P)" > "$claims/a.json"
  touch -t 202001010000 "$claims"/*
findings:
  - "a.md note was claimed over a day ago and is still not committed"
