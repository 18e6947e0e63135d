shell: printf -- '- [A](a.md) %0238d\r\n' 0 > "$MEMORY/MEMORY.md"
