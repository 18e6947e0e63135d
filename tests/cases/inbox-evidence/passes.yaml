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
    db.md is wrong: `ss -ltn` lists 81.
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
    docs/db.md
    ## uncertainty
    none
