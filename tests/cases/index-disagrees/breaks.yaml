memories:
  leak.md: {body: "**Status:** RESOLVED on 2027-01-02. It was unresolved for a week."}
  crash.md: {description: The crash is still UNRESOLVED}
  bugs.md: {description: All of them are now fixed}
  login.md: {body: "It loops.\n\nRESOLVED: the cookie was too big."}
  port.md: {body: The server listens on port 8080.}
  node.md: {description: Builds use Node 22, body: We left 18 behind.}
files:
  MEMORY.md: |
    - [Leak](leak.md) — UNRESOLVED, worker grows
    - [Crash](crash.md) — fixed in the last release
    - [Login](login.md) — unresolved
    - [Port](port.md) — dev server on port 3000
    - [Node](node.md) — Node 18

    | [Bugs](bugs.md) | not yet fixed |
findings:
- MEMORY.md:1 warning [leak.md] says “UNRESOLVED”, and `leak.md` says “RESOLVED”
- MEMORY.md:2 warning [crash.md] says “fixed”, and `crash.md` says “UNRESOLVED”
- MEMORY.md:3 warning [login.md] says “unresolved”, and `login.md` says “RESOLVED”
- MEMORY.md:4 warning [port.md] says “port 3000”, and `port.md` says “port 8080”
- MEMORY.md:5 warning [node.md] says “Node 18”, and `node.md` says “Node 22”
- MEMORY.md:7 warning [bugs.md] says “not yet fixed”, and `bugs.md` says “fixed”
