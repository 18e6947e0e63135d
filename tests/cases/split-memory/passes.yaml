base: by-hand
files:
  ~/Development/shop/.claude/settings.json: '{"autoMemoryDirectory": "~/notes"}'
shell: |
  folder=.claude/projects/$(printf %s "$DEV/shop" | tr -c A-Za-z0-9 -)/memory
  mkdir -p "$folder" && echo "A fact." > "$folder/a.md"
  ln -s "$folder" notes
