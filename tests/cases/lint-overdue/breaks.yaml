base: by-hand
files:
  lint-reports/2027-02-20.md: "# Memory lint\n"
  lint-reports/notes.md: ""
  lint-reports/.last-run.json: '{"broken": true}'
findings:
  - lint-reports warning has had no new report for 9 days
  - lint-reports warning [broken] shows that the last run broke
