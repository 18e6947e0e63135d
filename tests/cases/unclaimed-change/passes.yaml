memories: {a.md: {}, b.md: {}}
shell: |
  claims=$HOME/.local/state/memvet/claims; mkdir -p "$claims"
  cd "$MEMORY"; git init -q; git add .; git commit -qm first
  echo more | tee -a a.md log.md lint-reports/2027-03-01.md
  printf '{"memory_dir": "%s", "path": "a.md", "session": "one"}' "$(pwd -P)" > "$claims/a.json"
