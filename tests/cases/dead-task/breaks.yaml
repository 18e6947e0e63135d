files:
  ~/Development/package.json: '{"scripts": {"test:unit": "vitest"}}'
  ~/Development/Makefile: "CC := cc\nbuild docs: deps\n\tcc a.c\n"
  ~/Development/justfile: "port := '80'\n@serve port='80': build\n  run\n"
  ~/Development/AGENTS.md: "Run `npm run test:units`.\n\n```sh\nmake build && make deploy ENV=prod\njust serve\njust port  # go\n```"
  ~/Development/.claude/rules/ci/checks.md: Run `pnpm run lint`.
  ~/Development/CLAUDE.md: "@docs/testing.md"
  ~/Development/docs/testing.md: Run `make check`.
  ~/Development/.claude/commands/ship.md: Run `make ship` and `make tag`.
findings:
- ~/Development/docs/testing.md:1 warning [make check] says to run `make check`, which no Makefile defines
- ~/Development/AGENTS.md:1 warning [npm run test:units] says to run `npm run test:units`, which no package.json defines
- ~/Development/AGENTS.md:4 warning [make deploy] says to run `make deploy`, which no Makefile defines
- ~/Development/AGENTS.md:6 warning [just port] says to run `just port`, which no justfile defines
- ~/Development/.claude/rules/ci/checks.md:1 warning [pnpm run lint] says to run `pnpm run lint`, which no package.json defines
- ~/Development/.claude/commands/ship.md:1 note [make ship] says to run `make ship`, which no Makefile defines (1 more like it here)
