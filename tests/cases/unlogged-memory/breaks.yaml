memories: {a.md: , data.md: }
shell: echo '- added data.md — the other one' >> "$MEMORY/log.md"
findings:
  - a.md note is never mentioned in the log
