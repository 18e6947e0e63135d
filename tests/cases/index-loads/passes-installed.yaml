base: installed
shell: |
  seq 300 | sed "s/.*/- [Memory &](m&.md) — a hook that is long enough to need all three of the handlers that deliver an index of this size/" >> "$MEMORY/MEMORY.md"
