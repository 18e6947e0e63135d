base: by-hand
shell: rm "$MEMORY/log.md" && mkdir "$MEMORY/log.md"
findings:
  - log.md error is not a regular file
