memories: {a.md: , b.md: {body: One.}, c.md: {body: Two.}}
shell: |
  "$PYTHON" -m memvet confirm a.md --today=2027-03-01
  cd "$MEMORY"; mv b.md archive; mv c.md d.md
