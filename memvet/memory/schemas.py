"""The JSON Schemas in schemas/."""

import json
from functools import cache
from typing import TYPE_CHECKING, Any

from memvet.resources import resource

if TYPE_CHECKING:
    from jsonschema.protocols import Validator


@cache
def schema(name: str) -> dict[str, Any]:
    loaded: dict[str, Any] = json.loads((resource("schemas") / f"{name}.schema.json").read_bytes())
    return loaded


@cache
def validator(name: str) -> Validator:
    from jsonschema import Draft202012Validator  # slow to import, and many runs never need it

    return Draft202012Validator(schema(name))
