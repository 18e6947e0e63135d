"""What `new` and `supersede` say about the other memories that a write may have made wrong."""

import os
from collections.abc import Callable
from contextlib import suppress

from memvet.commands.scopes import Scopes
from memvet.display import displayable
from memvet.errors import CannotCheck
from memvet.probe.projects import is_same
from memvet.search.index import consult
from memvet.search.model import model_for
from memvet.search.related import Neighbourhood
from memvet.search.view import View

_NEAREST = 3
_HOLDERS = 8
_DESCRIPTION = 160


def nearest_lines(scopes: Scopes, file: str) -> list[str]:
    """Lines that name the live memories nearest to one that has just been written, or none."""

    def lines(around: Neighbourhood, id: int) -> list[str]:
        texts = map(around.text, list(around.near(id))[:_NEAREST])
        return [f"{'/'.join(text.source)}: {(text.description or text.name)[:_DESCRIPTION]}" for text in texts]

    view = View(scopes.shared._asdict(), scopes.project)
    heading = "These memories are the nearest. If the new one contradicts or repeats one, supersede that one:"
    return _listed(heading, _ask(view, [file], lines, with_model=True))


def still_holding_lines(scopes: Scopes, old_file: str, new_file: str) -> list[str]:
    """Lines that name the live memories which state what only the superseded one did, or none."""

    def lines(around: Neighbourhood, old: int, new: int) -> list[str]:
        holders = around.holders(old, new)
        named = [f"{'/'.join(text.source)}{f':{line}' if line else ''} has “{value}”" for text, line, value in holders]
        return named[:_HOLDERS] + [f"and {len(named) - _HOLDERS} more"] * (len(named) > _HOLDERS)

    view = View(scopes.shared._asdict(), scopes.project)
    heading = "These memories still hold a value that only the superseded one had. Correct those that are now wrong:"
    return _listed(heading, _ask(view, [old_file, new_file], lines, with_model=False))


def _ask(view: View, files: list[str], lines: Callable[..., list[str]], *, with_model: bool) -> list[str]:
    """The write has succeeded by now, so a failure here must not make it look as if it had not."""

    def ask(around: Neighbourhood) -> list[str]:
        ids = [
            id
            for file in files
            for (folder, path), id in around.ids.items()
            if path.endswith(os.path.basename(file)) and is_same(f"{folder}/{path}", file)
        ]
        return lines(around, *ids) if len(ids) == len(files) else []

    with suppress(OSError, CannotCheck):
        model = model_for(view, quietly=True) if with_model else None
        return consult(view.index_file, view.sources, lambda index: ask(Neighbourhood(index, view, model)))
    return []


def _listed(heading: str, lines: list[str]) -> list[str]:
    return [heading, *(displayable(f"  {line}") for line in lines)] if lines else []
