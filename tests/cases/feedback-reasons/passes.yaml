memories:
  bold.md: {type: feedback, body: "**Why:** It reads better.\n\n**How to apply:** In every file."}
  headings.md: {type: feedback, body: "## Why\n\nIt reads better.\n\n## How to apply\n\nIn every file."}
  not-feedback.md: {type: user}
