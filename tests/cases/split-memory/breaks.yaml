base: by-hand
files:
  ~/.claude/settings.json: '{"autoMemoryDirectory": "~/notes"}'
  ~/notes/MEMORY.md: ""
findings:
  - ~/.claude/projects/{slug}-Development/memory warning is a second memory folder for the dev folder, with 2 memories
