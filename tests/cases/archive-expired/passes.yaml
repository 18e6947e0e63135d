memories:
  archive/old.md: {superseded_by: day-180.md, created: 2020-01-01}
  day-180.md: {updates: [old.md], created: 2026-09-02}
  archive/retired-with-no-successor.md: {created: 2020-01-01}
