memories:
  a.md: {body: The totals are in `src/cart.py`.}
files: {~/Development/src/cart.py: old, ~/Development/src/tax.py: old}
shell: cd "$DEV" && git init -q && git add . && git commit -qm one && echo new >src/cart.py && git commit -qam two
changed: HEAD~1
findings:
- a.md:8 note [src/cart.py] mentions `src/cart.py`, which has changed since HEAD~1
