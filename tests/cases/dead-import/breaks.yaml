base: native
files:
  ~/.claude/CLAUDE.md: |
    See @style.md, and @~/My Notes/a.md.
    @$HOME/rules.md
  ~/Development/.claude/CLAUDE.md: |
    @docs/guide.md
    @~/.claude/personal.md
    @../1.md
  ~/Development/docs/guide.md: ""
  ~/Development/1.md: "@2.md"
  ~/Development/2.md: "@3.md\n@package.json"
  ~/Development/3.md: "@4.md"
  ~/Development/4.md: "@5.md"
  ~/Development/5.md: ""
findings:
  - ~/.claude/CLAUDE.md:1 warning [style.md] imports `style.md`, which does not exist
  - ~/.claude/CLAUDE.md:1 warning [~/My] imports `~/My`, which does not exist
  - ~/.claude/CLAUDE.md:2 warning [$HOME/rules.md] has an import with $HOME, which the client does not expand
  - ~/Development/2.md:2 warning [package.json] imports `package.json`, which does not exist
  - ~/Development/4.md:1 warning [5.md] imports `5.md` at hop 5, and the client follows 4
  - "~/Development/.claude/CLAUDE.md:1 note [docs/guide.md] does not import `docs/guide.md`: that path starts at the project's root, and not at this file"
  - ~/Development/.claude/CLAUDE.md:2 note [~/.claude/personal.md] imports `~/.claude/personal.md`, which does not exist
