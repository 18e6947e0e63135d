shell: |
  cd "$MEMORY"; git init -q; git add .; git commit -qm first
  printf '# Memory log\n\n## 2026-01-01\n\n- initialized something else\n' > log.md
findings:
  - "log.md:5 warning [f27f88b1] has changed here since the last commit"
