base: by-hand
files:
  ~/Development/shop/.claude/settings.json: '{"autoMemoryDirectory": "~/notes"}'
shell: |
  folder=.claude/projects/$(printf %s "$DEV/shop" | tr -c A-Za-z0-9 -)/memory
  mkdir -p "$folder" && echo "A fact." > "$folder/a.md"
findings:
  - ~/.claude/projects/{client_slug}-Development-shop/memory warning holds 1 memory of ~/Development/shop, where the client loads another folder
