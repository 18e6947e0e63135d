memories:
  a.md: {body: "Deploys go through the staging cluster first, and the smoke tests have to pass there before anyone promotes the build to production."}
  b.md: {body: "Deploys go through the staging cluster first, and the smoke tests must pass there before anyone promotes the build to production!"}
findings:
  - "b.md:7 warning [a.md] is 78% the same as `a.md`"
