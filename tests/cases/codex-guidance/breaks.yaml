base: by-hand
files:
  ~/.codex/AGENTS.override.md: Be brief.
  ~/.codex/AGENTS.md: |
    ## Memory system v2
    ### Read timing
    Search first.
    ### Proposing changes
    Never write, but propose. The folder:
shell: |
  mkdir -p .claude/memvet
  echo "{\"agents\": [\"codex\"], \"codex_home\": \"$HOME/.codex\"}" > .claude/memvet/install.json
findings:
  - ~/.codex/AGENTS.override.md error has no `## Memory system v2` section
