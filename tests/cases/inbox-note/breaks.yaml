memories:
  db.md: {body: "Use port 80, not port 8080. Twice. Twice."}
files:
  memory-contributions/a.md: |
    ---
    target_file: ../CLAUDE.md
    change_type: rewrite
    verified: yesterday
    ---
    ## anchor_text
    > port 80
    ## proposed
    port 81
    ## evidence
    config/web.toml:3
  memory-contributions/b.md: |
    ---
    target_file: db.md
    target_missing: true
    change_type: replace
    contributor: Codex
    verified: 2027-02-27
    ---
    ## proposed
    port 81
    ## evidence
    config/web.toml:3
    ## evidence
    more
    ## uncertainty
    none
  memory-contributions/c.md: Please change the port.
findings:
  - "memory-contributions/a.md:1 warning [contributor] has no `contributor`"
  - "memory-contributions/a.md:2 warning [target_file] has a `target_file` that is not a live memory's path"
  - "memory-contributions/a.md:3 warning [change_type] has a `change_type` that is unknown"
  - "memory-contributions/a.md:4 warning [verified] has a `verified` that is not in the form YYYY-MM-DD"
  - "memory-contributions/a.md:1 warning [uncertainty] has no text under `## uncertainty`"
  - "memory-contributions/b.md:3 warning [target_missing] has a `target_missing` that contradicts `change_type`"
  - "memory-contributions/b.md:1 warning [anchor_text] has no text under `## anchor_text`"
  - "memory-contributions/b.md:12 warning [evidence] has more than one `## evidence`"
  - "memory-contributions/c.md:1 warning has no frontmatter"
