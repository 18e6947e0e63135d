memories:
  deploys.md: {body: "We deploy to\nheroku."}
  archive/old.md: {body: We deploy to Heroku.}
files:
  memvet.toml: |
    [[retired]]
    text = "deploy to Heroku"
    replacement = "Fly.io"
    reason = "We left in May."
  MEMORY.md: "- [Deploys](deploys.md) — deploy to Heroku"
findings:
- deploys.md:8 warning [deploy to Heroku] says “deploy to Heroku”, which is retired in favour of “Fly.io” (We left in May)
- MEMORY.md:1 warning [deploy to Heroku] says “deploy to Heroku”, which is retired in favour of “Fly.io” (We left in May)
