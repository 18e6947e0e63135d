files:
  log.md: "# Memory log\n## 2026-01-01\n## 2037-01-01\n## 2027-02-02\n## 2027-02-01\n## 2001-01-01\n## 2027-03-02\n"
  .gitattributes: "/log.md merge=union\n"
findings:
  - log.md:3 warning [2037-01-01] has the heading 2037-01-01, which is in the future
  - log.md:6 warning [2001-01-01] has 2001-01-01 after 2026-01-01
