"""Edit a user's text in the style that it was saved in."""

import io

BOM = "\ufeff"


def split(text: str) -> tuple[str, list[str]]:
    """The BOM, if any, and the lines with their own ends."""
    body = text.removeprefix(BOM)
    return text[: len(text) - len(body)], io.StringIO(body, newline="").readlines()


def styled(addition: str, like: str) -> str:
    """Our text, with the line end of the first line of theirs."""
    first = next(iter(split(like)[1]), "")
    return addition.replace("\n", first[len(first.rstrip("\r\n")) :] or "\n")


def append(text: str, addition: str, *, blank_line: bool = True) -> str:
    _, lines = split(text)
    unfinished = lines and not lines[-1].endswith(("\r", "\n"))
    crowded = blank_line and lines and lines[-1].strip()
    return text + styled("\n" * (bool(unfinished) + bool(crowded)) + addition, text)
