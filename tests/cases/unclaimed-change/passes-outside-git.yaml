memories: {a.md: {}}
status: not-applicable
