"""Dates in frontmatter and in prose. Digits are read only as YYYY-MM-DD: any other order would be a guess."""

import re
from datetime import date
from functools import cache

DATE = re.compile(r"-(?<=\d{4}-)\d\d-\d\d")  # starting at a fixed character makes the search many times faster
WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = "(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|oct|nov|dec)(?:[eo]m?ber)?"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_IN_WORDS = re.compile(rf"(?ai)\b(?:{_DAY} ({_MONTH})|({_MONTH})\.? {_DAY}),? (20\d\d)\b")
LONE_YEAR = re.compile(r" 20\d\d\b(?!-)")  # a quick sign that there may be a date in words

# A time may follow the date, and so may a comment that the client has moved inside the quotes.
_DATE = re.compile(r"(\d{4}-\d\d-\d\d)(?:[Tt ]\d\d?:\d\d[\d:.]* ?(?:Z|[+-][\d:]+)?)?(?:\s+#.*)?", re.ASCII)


@cache
def read_date(text: str) -> date | None:
    try:
        return date.fromisoformat(match[1]) if (match := _DATE.fullmatch(text)) else None
    except ValueError:
        return None


def in_digits(text: str) -> str:
    """With each "1 March 2026" and "March 1, 2026" as 2026-03-01."""

    def digits(match: re.Match[str]) -> str:
        month = _MONTHS.index((match[2] or match[3])[:3].lower()) + 1
        return f"{match[5]}-{month:02}-{int(match[1] or match[4]):02}"

    return _IN_WORDS.sub(digits, text) if LONE_YEAR.search(text) else text


def why_not_a_date(text: str) -> str:
    if _DATE.fullmatch(text):
        return "is not a day of the calendar"
    if text.upper().startswith("YYYY"):
        return "is still the template's placeholder"
    if re.fullmatch(r"\d\d?[/.-]\d\d?[/.-]\d{2,4}", text):
        return "is ambiguous: either the day or the month could be first"
    return "is not in the form YYYY-MM-DD"
