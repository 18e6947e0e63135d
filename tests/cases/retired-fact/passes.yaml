memories:
  deploys.md: {body: We moved from Heroku to Fly.io.}
files:
  memvet.toml: 'retired = [{text = "Heroku", replacement = "Fly.io"}]'
