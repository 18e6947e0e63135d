base: by-hand
shell: |
  awk '{ printf "%s\r\n", $0 }' .claude/CLAUDE.md > windows
  printf '## Mine\r\n\r\n### Schema\r\n' | cat windows - > .claude/CLAUDE.md
