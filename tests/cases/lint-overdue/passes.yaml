base: by-hand
files:
  lint-reports/2026-01-04.md: "# Memory lint\n"
  lint-reports/2027-02-21.md: "# Memory lint\n"
