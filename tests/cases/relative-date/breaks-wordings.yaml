memories:
  a.md: {type: project, body: "The freeze starts Thursday.\nWe shipped today.\nIt is due in two weeks.\nIt runs on Friday."}
findings:
  - "a.md:8 note [starts thursday] says “starts thursday”, with no date"
  - "a.md:9 note [shipped today] says “shipped today”, with no date"
  - "a.md:10 note [due in two weeks] says “due in two weeks”, with no date"
