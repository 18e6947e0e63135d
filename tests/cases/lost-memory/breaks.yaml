memories: {a.md: , b.md: {body: One.}, c.md: {body: Two.}}
shell: |
  "$PYTHON" -m memvet confirm a.md --today=2027-03-01
  cd "$MEMORY"; rm b.md; : > c.md
findings:
  - b.md warning [948e82cf] has vanished
  - c.md warning [4b8c293f] has been emptied
