base: by-hand
shell: |
  awk '/^### Write timing/ { $0 = $0 " (overrides the default)" }
       { print }
       /^### Schema/ { print "\n## 2. Memory file schema" }
       /^### Log/ { print "\n## 5. The log" }' .claude/CLAUDE.md > pasted
  mv pasted .claude/CLAUDE.md
