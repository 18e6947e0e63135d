memories:
  day-30.md: {type: project, event_date: 2027-01-30}
  verified.md: {type: project, event_date: 2026-06-01, verified_at: 2027-01-30}
  not-a-project.md: {type: user, created: 2020-01-01}
  archive/old.md: {type: project, event_date: 2026-06-01}
