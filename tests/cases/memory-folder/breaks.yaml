base: by-hand
shell: cd "$MEMORY" && rm -r log.md MEMORY.md archive lint-reports && touch archive
findings:
  - MEMORY.md error is missing
  - archive error is not a folder
  - lint-reports error is missing
  - log.md error is missing
