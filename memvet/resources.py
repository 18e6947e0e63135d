"""Find the folders that ship beside the code: checks/, installer/, reports/ and schemas/."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent


@cache
def resource(name: str) -> Path:
    """A wheel carries the folders inside the package; a checkout has them next to it."""
    packaged = _PACKAGE / "_data"
    return (packaged if packaged.is_dir() else _PACKAGE.parent) / name
