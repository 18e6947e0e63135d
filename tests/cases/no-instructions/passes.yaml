memories: {a.md: }
project: shop
files: {~/Development/shop/.claude/rules/style.md: Use tabs.}
