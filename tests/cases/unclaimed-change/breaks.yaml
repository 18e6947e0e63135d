memories: {a.md: {}, b.md: {}}
shell: |
  cd "$MEMORY"; git init -q; git add .; git commit -qm first
  echo more >> a.md; mv b.md archive
findings:
  - "a.md note has an uncommitted change that no session has claimed"
  - "b.md note has an uncommitted change that no session has claimed"
  - "archive/b.md note has an uncommitted change that no session has claimed"
