"""Read a user's JSON file as strictly as the client does, and write it back in the style that it was saved in."""

import json
import math
import re
from collections import Counter
from pathlib import Path
from typing import Any

from . import lines
from .model import Refused

Json = dict[str, Any]


def parse(path: Path, text: str | None) -> Json:
    """A missing or blank file is an empty object."""

    def unique(pairs: list[tuple[str, Any]]) -> Json:
        # Writing a repeated key back would drop one of its values.
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                raise Refused(f"{path}: the key {key!r} appears twice in one object. Merge the two.")
        return dict(pairs)

    def finite(number: str) -> float:
        if not math.isfinite(float(number)):
            raise Refused(f"{path}: {number} is not a number that JSON can hold. Replace it.")
        return float(number)

    source = (text or "").removeprefix(lines.BOM).rstrip() or "{}"
    try:
        data = json.loads(source, object_pairs_hook=unique, parse_float=finite, parse_constant=finite)
    except json.JSONDecodeError as error:
        remedy = "Mend it: JSON has no comments and no trailing commas."
        raise Refused(f"{path}:{error.lineno}:{error.colno}: this is not valid JSON ({error.msg}). {remedy}") from None
    if not isinstance(data, dict):
        raise Refused(f"{path}: the top level must be an object. Mend the file, or delete it.")
    return data


def written_like(path: Path, data: Json, text: str | None) -> str | None:
    """With the indent, line ends and BOM of the present text; that very text if nothing changed."""
    if data == parse(path, text):
        return text
    text = text or ""
    indent = re.search(r'[\r\n]([ \t]+)"', text)
    dumped = json.dumps(data, indent=indent[1] if indent else 2, ensure_ascii=False)
    # Half a surrogate pair is legal in JSON, but only as an escape.
    dumped = dumped.encode(errors="backslashreplace").decode()
    return lines.split(text)[0] + lines.styled(dumped + ("" if text.endswith("}") else "\n"), text)
