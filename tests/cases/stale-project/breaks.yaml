memories:
  day-31.md: {type: project, event_date: 2027-01-29}
  verified-long-ago.md: {type: project, event_date: 2026-06-01, verified_at: 2027-01-29}
  no-event-date.md: {type: project, created: 2027-01-01}
findings:
  - "day-31.md:6 warning describes an event 31 days old"
  - "verified-long-ago.md:6 warning was last verified 31 days ago"
  - "no-event-date.md:5 warning describes an event 59 days old"
