memories:
  a.md: {type: project, body: "The freeze starts Thursday.\nWe shipped today.\nIt is due in two weeks.\nIt runs on Friday.\nIt ends in a month."}
findings:
  - "a.md:8 note [starts thursday] says “starts thursday”, with no date"
  - "a.md:9 note [shipped today] says “shipped today”, with no date"
  - "a.md:10 note [due in two weeks] says “due in two weeks”, with no date"
  - "a.md:12 note [ends in a month] says “ends in a month”, with no date"
