memories:
  a.md: {body: "`Shop.Cart.total/2` is in `lib/cart.ex:12`, and `lib/shop.ex` calls `do_thing()`."}
  archive/b.md: {body: "`lib/cart.ex` is history here."}
files: {~/Development/shop/lib/shop.ex: "defmodule Shop do end"}
findings:
  - "a.md:8 warning [lib/cart.ex] mentions `lib/cart.ex`, which is not in `~/Development/shop`, though its folder is"
  - "a.md:8 note [Shop.Cart.total/2] mentions `Shop.Cart.total/2`, which is not in `~/Development/shop`"
  - "a.md:8 note [do_thing()] mentions `do_thing()`, which is not in `~/Development/shop`"
