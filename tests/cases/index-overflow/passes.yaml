shell: seq 179 > "$MEMORY/MEMORY.md"
