base: native
memories:
  a.md: {type: project, created: 2027-01-04}
  b.md: {type: project, created: 2027-01-01}
  c.md: {type: project, created: 2027-01-02}
  d.md: {type: project, created: 2027-01-03}
findings:
- b.md:1 note was last changed 59 days ago (3 more like it here)
