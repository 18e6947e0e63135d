memories:
  a.md: {verified_at: 2026-03-01, cites: [lib/cart.ex, "lib/**"]}
files: {~/Development/shop/lib/cart.ex: ""}
shell: TZ=UTC touch -t 202603011200 "$DEV/shop/lib/cart.ex"
