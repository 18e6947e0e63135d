shell: |
  (printf -- '---\nname: index\n---\n<!--\nnot loaded\n-->\n'; seq 200) > "$MEMORY/MEMORY.md"
findings:
  - "MEMORY.md note [near the limit] is close to the load limit (200 of 200 lines and 691 of 25,000 characters)"
