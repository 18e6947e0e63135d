memories: {a.md: , b.md: }
shell: rm "$MEMORY/MEMORY.md"
findings:
  - "MEMORY.md error is missing, so no session learns of the 2 memories here"
