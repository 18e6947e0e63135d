memories:
  flat.md: {type: project, event_date: 2027-02-01, related: [a.md], updated: 2027-02-02, creator: someone}
  name-emptied-by-the-client.md: {name: '""'}
  commented.md: {description: "The deploy order   # be specific"}
files:
  rewritten-by-the-client.md: |
    ---
    name: chose-postgres
    description: >-
      DB choice,
      over two lines
    metadata:
      node_type: memory
      type: project
      created: "2027-01-02   # today"
      event_date: 2027-01-01
      updates:
        - old.md
      modified: 2027-01-02T14:51:48.976Z
    ---
