memories:
  a.md: {type: project, body: "Shipped yesterday (2027-02-28).\nThe `yesterday` flag covers the last week of data.\nIt charts sales vs last week."}
  not-a-project.md: {type: feedback, body: "Never write down yesterday."}
