memories:
  archive/old.md: {superseded_by: day-181.md, created: 2020-01-01}
  archive/day-181.md: {updates: [old.md], superseded_by: current.md, created: 2026-09-01}
  current.md: {updates: [day-181.md]}
findings:
  - "archive/old.md:6 warning was superseded 181 days ago"
