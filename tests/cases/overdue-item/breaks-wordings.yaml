memories:
  a.md:
    body: |
      1. [ ] Renew the certificate by 2027-02-01
      - Pending: legal review by Tuesday 2027-02-02
      - Status: OPEN, due 2027-02-03
      - The keys are old. TODO: rotate them by 2027-02-04
      - [ ] Call back (2027-02-05)
      ## Next steps
      - Migrate the database by 2027-02-06
findings:
  - "a.md:8 warning [2027-02-01] has an open item that was due on 2027-02-01, 28 days ago"
  - "a.md:9 warning [2027-02-02] has an open item that was due on 2027-02-02, 27 days ago"
  - "a.md:10 warning [2027-02-03] has an open item that was due on 2027-02-03, 26 days ago"
  - "a.md:11 warning [2027-02-04] has an open item that was due on 2027-02-04, 25 days ago"
  - "a.md:14 warning [2027-02-06] has an open item that was due on 2027-02-06, 23 days ago"
  - "a.md:12 note [2027-02-05] has an open item dated 2027-02-05, 24 days ago"
