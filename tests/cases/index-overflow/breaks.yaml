shell: for n in $(seq 202); do echo "- [M](m$n.md)"; done > "$MEMORY/MEMORY.md"
findings:
  - "MEMORY.md:201 error [past the limit] is cut off here (202 of 200 lines and 2,921 of 25,000 characters): the model never sees `m201.md`, `m202.md`"
