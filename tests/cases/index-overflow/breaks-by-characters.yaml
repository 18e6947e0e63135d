# An emoji is two UTF-16 units, so the first line ends at 25,000.
shell: (printf '😀%.0s' $(seq 12500); printf '\n- [A](a.md)\n') > "$MEMORY/MEMORY.md"
findings:
  - "MEMORY.md:2 error [past the limit] is cut off here (2 of 200 lines and 25,012 of 25,000 characters): the model never sees `a.md`"
