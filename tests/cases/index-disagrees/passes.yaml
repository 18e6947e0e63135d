memories:
  part.md: {description: Steps 1-2 SHIPPED, body: Step 3 is pending.}
  both.md: {description: The import is DONE}
  ports.md: {body: "The API has port 8080, and the site port 3000."}
  steps.md: {body: "Step 1 builds, and step 2 tests."}
  words.md: {description: A fixed set of pending states}
files:
  MEMORY.md: |
    - [Part](part.md) — step 3 pending
    - [Both](both.md) — import DONE, review pending
    - [Ports](ports.md) — port 3000
    - [Steps](steps.md) — see step 3
    - [Words](words.md) — no pending enum
