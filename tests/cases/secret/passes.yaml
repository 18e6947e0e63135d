memories:
  a.md:
    body: |
      The password is in the team's vault. api_key: $STRIPE_KEY, token = os.environ["TOKEN"]
      secret: arn/prod/db-v2, password: <your-password>, postgres://postgres:postgres@localhost/app
      Keys look like sk-ant-xxxxxxxxxxxxxxxxxxxxxxxx. Commit 3f977ce75b8723bae3116b023f39a570068b8243 rotated the token.
