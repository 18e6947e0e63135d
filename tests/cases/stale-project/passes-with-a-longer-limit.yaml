memories:
  day-31.md: {type: project, event_date: 2027-01-29}
files: {memvet.toml: "stale_project_days = 31"}
