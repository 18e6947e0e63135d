memories:
  a.md:
    body: |
      Deadline: 2027-02-01
      **Due date:** 2027-02-02 (for the audit)

      - [x] Order the certificate
      - [ ] Renew the certificate of the shop
        by 2027-02-03
      - The migration
        - Due: 2027-02-04

      TODO: rotate the keys of the staging cluster by
      2027-02-05.
      The deadline is 2027-02-06.
      - [ ] Call back @due(2027-02-07)
findings:
  - "a.md:8 warning [2027-02-01] has an open item that was due on 2027-02-01, 28 days ago"
  - "a.md:9 warning [2027-02-02] has an open item that was due on 2027-02-02, 27 days ago"
  - "a.md:12 warning [2027-02-03] has an open item that was due on 2027-02-03, 26 days ago"
  - "a.md:15 warning [2027-02-04] has an open item that was due on 2027-02-04, 25 days ago"
  - "a.md:17 warning [2027-02-05] has an open item that was due on 2027-02-05, 24 days ago"
  - "a.md:19 warning [2027-02-06] has an open item that was due on 2027-02-06, 23 days ago"
  - "a.md:20 warning [2027-02-07] has an open item that was due on 2027-02-07, 22 days ago"
