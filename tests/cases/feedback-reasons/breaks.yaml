memories:
  bare.md: {type: feedback, body: "Use tabs."}
  half.md: {type: feedback, body: "**Why:** It reads better."}
findings:
  - "bare.md:7 note has no `**Why:**` and no `**How to apply:**`"
  - "half.md:7 note has no `**How to apply:**`"
