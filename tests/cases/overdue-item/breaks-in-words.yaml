memories:
  a.md:
    body: |
      - TODO: renew the certificate before February 1, 2027
      - [ ] Rotate the keys by 2nd Oct 2026
      - [ ] Write the report by March 2, 2027
      - [ ] Call back by 30 February 2027
findings:
  - "a.md:8 warning [2027-02-01] has an open item that was due on 2027-02-01, 28 days ago"
  - "a.md:9 warning [2026-10-02] has an open item that was due on 2026-10-02, 150 days ago"
