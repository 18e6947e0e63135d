memories:
  archive/first.md: {superseded_by: second.md}
  archive/second.md: {superseded_by: third.md, updates: [first.md]}
  third.md: {updates: [first.md, second.md]}
  archive/same-name.md: {superseded_by: same-name.md}
  same-name.md: {updates: [same-name.md]}
  outlived-its-archive.md: {updates: [deleted-on-day-181.md], created: 2026-09-01}
  project_db-2.md: {name: db, updates: [project_db.md], created: 2026-09-01}
  feedback_db.md:
  refines.md: {extends: [third.md]}
