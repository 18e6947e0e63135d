memories:
  a.md:
    body: |
      Deadline: 2027-03-01
      Deadline: 2027-01-01 (met)
      Due: 2027-01-01, moved to 2027-04-01
      Due to the outage of 2027-01-01, we wait.

      - [x] Renew the certificate
        - Due: 2027-01-01
      - TODO: migrate by 2027-01-01
        (done)
      - [ ] Write the report
      - The freeze lasted until 2027-01-01

      TODO: tell the team.
      The old plan ran until 2027-01-01.

      ## The audit
      Deadline: 2027-01-01
      Status: completed

      ## The launch (shipped)
      Due: 2027-01-01
