memories:
  mistyped.md: {type: project, event_date: 2027-01-01, verified_at: 2072-02-01}
  from-another-time-zone.md: {type: project, event_date: 2027-01-01, verified_at: 2027-03-02}
findings:
  - "mistyped.md:6 warning describes an event 59 days old, and its `verified_at` is in the future"
