memories:
  a.md:
    body: |
      `Cart.total/2` is in `shop/cart.ex:12`, which reads and/or writes `application/json` on `/api/carts`.
      Work on `feature/carts`, with `@scope/pkg`, `lib/*.ex`, `dist/app.js` and https://example.com/a/b.js.

      ```
      lib/example.ex
      ```
files: {~/Development/app/lib/shop/cart.ex: "defmodule Shop.Cart do def total(a, b), do: a end"}
