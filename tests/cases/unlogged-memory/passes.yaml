memories: {a.md: , b.md: , c d.md: , inherited.md: , older.md: {created: 2025-01-01}, archive/e.md: }
files:
  ~/.claude/memvet/install.json: '{"preexisting": ["inherited.md"]}'
shell: printf -- '- added `a.md`, b and c d.md.\n' >> "$MEMORY/log.md"
