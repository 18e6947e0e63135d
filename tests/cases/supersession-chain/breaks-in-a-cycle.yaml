memories:
  archive/a.md: {superseded_by: b.md, updates: [b.md]}
  archive/b.md: {superseded_by: a.md, updates: [a.md]}
  itself.md: {updates: [itself.md]}
findings:
  - "archive/a.md:6 error is superseded in a cycle: `archive/a.md` → `archive/b.md` → `archive/a.md`"
  - "itself.md:1 error is superseded in a cycle: `itself.md` → `itself.md`"
