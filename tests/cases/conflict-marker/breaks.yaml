memories:
  a.md: {body: "<<<<<<< HEAD\nPort 1.\n=======\nPort 2.\n>>>>>>> other"}
findings:
  - "a.md:8 error has a merge-conflict marker"
