memories:
  a.md:
    body: |
      - [ ] Rotate the keys by 2027-03-01
      - [x] Renew by 2027-01-01
      - TODO: migrate by 2027-01-01 (done)
      - TODO: follow up on the outage of 2027-01-05
      - It was due by 2027-01-01.
      - [ ] Rotate the keys, due 2027-01-01; now due 2027-04-01
      - [ ] Delete the rows created before 2027-01-01
      - TODO: migrate by 2027-01-01 — done
      - We cleared the TODO list by 2027-01-01.
      ## Next steps
      ## History
      - Migrated by 2027-01-01
