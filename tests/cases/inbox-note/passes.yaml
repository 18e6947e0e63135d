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
    config/web.toml:3
    ## uncertainty
    none
  memory-contributions/b.md: |
    ---
    target_file: new.md
    change_type: new-file
    contributor: Codex
    verified: 2027-02-27
    ---
    ## proposed
    port 81
    ## evidence
    config/web.toml:3
    ## uncertainty
    none
  memory-contributions/README.md: How to propose a change.
  memory-contributions/declined/c.md: Please change the port.
