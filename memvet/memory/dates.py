"""Dates in frontmatter and in prose. Digits are read only as YYYY-MM-DD: any other order would be a guess."""

import re
from datetime import date
from functools import cache

DATE = re.compile(r"-(?<=\d{4}-)\d\d-\d\d")  # starting at a fixed character makes the search many times faster
WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"

# A time may follow the date, and so may a comment that the client has moved inside the quotes.
_DATE = re.compile(r"(\d{4}-\d\d-\d\d)(?:[Tt ]\d\d?:\d\d[\d:.]* ?(?:Z|[+-][\d:]+)?)?(?:\s+#.*)?", re.ASCII)


@cache
def read_date(text: str) -> date | None:
    try:
        return date.fromisoformat(match[1]) if (match := _DATE.fullmatch(text)) else None
    except ValueError:
        return None


def why_not_a_date(text: str) -> str:
    if _DATE.fullmatch(text):
        return "is not a day of the calendar"
    if text.upper().startswith("YYYY"):
        return "is still the template's placeholder"
    if re.fullmatch(r"\d\d?[/.-]\d\d?[/.-]\d{2,4}", text):
        return "is ambiguous: either the day or the month could be first"
    return "is not in the form YYYY-MM-DD"
