base: native
files:
  ~/Development/CLAUDE.md: |
    Read @docs/my\ guide.md#setup. Ask @maintainers or help@example.md.
    We use @tanstack/react-query, @Injectable() and the alias @/lib/db.ts.
    Write `@gone.md` to import, as in @docs/<topic>.md.

    ```
    @gone.md
    ```

    <!-- @gone.md -->
  ~/Development/docs/my guide.md: "Back to @../CLAUDE.md"
