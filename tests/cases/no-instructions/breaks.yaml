memories: {a.md: }
project: shop
findings:
- ~/Development/shop note has 1 memory, and no CLAUDE.md, AGENTS.md or .claude/rules/
