shell: seq 60 > "$MEMORY/a.md"
