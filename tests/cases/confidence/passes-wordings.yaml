memories:
  a.md: {body: "A. [confidence: **established** — commit abcdefa]\nB. [confidence: emerging-seen twice]\nC. [confidence: speculative.]"}
