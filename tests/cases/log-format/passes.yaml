files:
  log.md: |
    # Memory log

    Append-only. One `## YYYY-MM-DD` heading a day.

    ## 2027-02-01
    - added a.md — a fact
    - superseded old.md → a.md

    ## 2027-02-01
    - archived older.md (180-day TTL expired)
    - **added** b.md — another
