memories:
  a.md: {verified_at: 2026-02-01, cites: [lib/cart.ex, lib/tax.ex, "test/**"]}
files: {~/Development/shop/lib/cart.ex: ""}
shell: TZ=UTC touch -t 202603011200 "$DEV/shop/lib/cart.ex"
findings:
  - "a.md:7 warning [lib/cart.ex] cites `lib/cart.ex`, which changed on 2026-03-01; the memory was verified on 2026-02-01"
  - "a.md:7 warning [lib/tax.ex] cites `lib/tax.ex`, which is not in `~/Development`, though its folder is"
  - "a.md:7 warning [test/**] cites `test/**`, which matches no file in `~/Development`"
