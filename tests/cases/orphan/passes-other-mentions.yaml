memories: {release-steps.md: }
files:
  README.md: "What this folder is for.\n"
  MEMORY.md: |
    The details are in `release-steps`. Drafts go in [drafts/](drafts/), which git ignores.

    - `style.md` — now one of the repository's rules
    - [The guide](docs/style.md)
  ~/Development/docs/style.md: "Tabs.\n"
shell: cd "$DEV" && git init -q && git add .
