memories:
  a.md: {body: "Always install with pnpm."}
  b.md: {body: "always install\nwith pnpm"}
findings:
  - "b.md:7 warning [a.md] is 100% the same as `a.md`"
