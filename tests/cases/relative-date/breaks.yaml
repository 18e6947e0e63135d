memories:
  a.md: {type: project, body: "We shipped it yesterday.\nThe review is next Friday. It broke 3 days ago."}
findings:
  - "a.md:8 note [yesterday] says “yesterday”, with no date"
  - "a.md:9 note [next friday] says “next friday”, with no date"
  - "a.md:9 note [3 days ago] says “3 days ago”, with no date"
