memories:
  a.md: {body: "Heading\n=======\n\nLook for `<<<<<<<` lines:\n\n```\n<<<<<<< HEAD\n>>>>>>> other\n```"}
