base: by-hand
files:
  ~/.codex/skills/memory-search/SKILL.md: Search.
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
  - ~/.codex/AGENTS.md error [folder] does not name the memory folder, ~/.claude/projects/{slug}-Development/memory
  - ~/.codex/skills/memory-search/SKILL.md:1 error has no frontmatter
