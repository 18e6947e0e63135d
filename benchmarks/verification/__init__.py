"""How much damage `memvet verify` catches, with the real client as the judge."""
