memories:
  undated.md: {type: project}
  dated.md: {type: project, event_date: 2027-02-01}
findings:
- undated.md:1 note [event_date] is a project memory with no `event_date`
