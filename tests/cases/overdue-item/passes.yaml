memories:
  a.md:
    body: |
      - [ ] Rotate the keys by 2027-03-01
      - [x] Renew by 2027-01-01
      - TODO: migrate by 2027-01-01 (done)
      - TODO: follow up on the outage of 2027-01-05
      - It was due by 2027-01-01.
