memories:
  a.md: {body: "- [ ] Rotate the keys by 2027-02-28\n- TODO: renew, due 2027-01-01\n- TODO (2027-02-01): call back"}
findings:
  - "a.md:8 warning [2027-02-28] has an open item that was due on 2027-02-28, 1 day ago"
  - "a.md:9 warning [2027-01-01] has an open item that was due on 2027-01-01, 59 days ago"
  - "a.md:10 note [2027-02-01] has an open item dated 2027-02-01, 28 days ago"
