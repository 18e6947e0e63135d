base: by-hand
files:
  ~/.claude/CLAUDE.md: |
    ```markdown
    ## Memory system v2
    ```
findings:
  - ~/.claude/CLAUDE.md error has no `## Memory system v2` section
