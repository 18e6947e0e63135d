"""Measure and cut text in the units that the client counts."""


def shortened(text: str, room: int) -> str:
    """A text that is safe to show, cut to `room` units, at a space if one is near."""
    if units(text) <= room:
        return text
    kept = text.encode("utf-16-le")[: 2 * max(0, room - 1)].decode("utf-16-le", "ignore")
    return f"{kept[: kept.rfind(' ', len(kept) * 3 // 4) + 1].rstrip() or kept}…"[:room]


def units(text: str) -> int:
    """Its length as the client counts it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
