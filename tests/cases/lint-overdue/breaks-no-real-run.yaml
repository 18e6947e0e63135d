base: by-hand
files:
  lint-reports/2027-02-28.md: "# Memory lint\n\nThe lint could not run: its interpreter is gone.\n"
  lint-reports/2031-01-01.md: "# Memory lint\n"
findings:
  - lint-reports warning [broken] shows that the last run broke
