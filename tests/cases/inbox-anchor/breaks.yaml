memories:
  db.md: {body: "Use port 80, not port 8080. Twice. Twice."}
files:
  memory-contributions/gone.md: |
    ---
    target_file: db.md
    change_type: replace
    contributor: Codex
    verified: 2027-02-27
    ---
    ## anchor_text
    > port 808
    ## proposed
    port 81
    ## evidence
    config/web.toml:3
    ## uncertainty
    none
  memory-contributions/twice.md: |
    ---
    target_file: db.md
    change_type: replace
    contributor: Codex
    verified: 2027-02-27
    ---
    ## anchor_text
    > Twice.
    ## proposed
    port 81
    ## evidence
    config/web.toml:3
    ## uncertainty
    none
  memory-contributions/no-target.md: |
    ---
    target_file: web.md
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
  memory-contributions/taken.md: |
    ---
    target_file: db.md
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
findings:
  - "memory-contributions/gone.md:7 warning [db.md] has an anchor that is not in db.md"
  - "memory-contributions/twice.md:7 warning [db.md] has an anchor that is in db.md 2 times"
  - "memory-contributions/no-target.md:2 warning [web.md] is for web.md, which is not in the memory folder"
  - "memory-contributions/taken.md:2 warning [db.md] proposes db.md, which already exists"
