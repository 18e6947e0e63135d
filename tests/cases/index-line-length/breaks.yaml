shell: printf -- '- [A](a.md) %0239d\n' 0 > "$MEMORY/MEMORY.md"
findings:
  - "MEMORY.md:1 note [a.md] has a line of 251 characters, over 250"
