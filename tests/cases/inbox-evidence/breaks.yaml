memories:
  db.md: {body: "Use port 80, not port 8080. Twice. Twice."}
files:
  memory-contributions/a.md: |
    ---
    target_file: db.md
    change_type: replace
    contributor: Codex
    verified: 2027-02-27
    ---
    ## anchor_text
    > port 80
    ## proposed
    port 81
    ## evidence
    `db.md:8` says so, and MEMORY.md agrees.
    ## uncertainty
    none
  memory-contributions/b.md: |
    ---
    target_file: db.md
    change_type: replace
    contributor: Codex
    verified: 2027-02-27
    ---
    ## anchor_text
    > port 80
    ## proposed
    port 81
    ## evidence
    See [[db]].
    ## uncertainty
    none
findings:
  - "memory-contributions/a.md:11 warning [evidence] has only memory for evidence: db.md:8"
  - "memory-contributions/b.md:11 warning [evidence] has only memory for evidence: [[db]]"
