files:
  log.md: |
    # Memory log
    - added early.md — before any date
    ## 2027-02-02
    - superseded old.md
    - tinkered with a.md
    ## 2027-02-01
    ## 03/02/2027
findings:
  - "log.md:2 warning [undated] has an entry before the first date heading"
  - "log.md:4 note [superseded] has a supersession that is not `OLD → NEW`"
  - "log.md:5 note [tinkered] has an entry that starts with `tinkered`"
  - "log.md:6 warning [2027-02-01] has 2027-02-01 after 2027-02-02"
  - "log.md:7 warning [03/02/2027] has the heading `03/02/2027`, which is ambiguous: either the day or the month could be first"
