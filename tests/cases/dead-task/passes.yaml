files:
  ~/Development/package.json: "\ufeff{\"name\": \"root\"}"
  ~/Development/web/package.json: '{"scripts": {"dev": "vite"}}'
  ~/Development/Makefile: "test-%:\n\ttrue\n"
  ~/Development/CLAUDE.md: |
    Run `npm run dev`, `make test-web` and `just anything`. Make sure of it.
    There is no `npm run lint`.
    Any `npm run <script>` or `npm run db:*` works.

    ```
    make sure that it works
    cd ../other
    make other
    ```
shell: cd "$DEV" && git init -q && git add .
