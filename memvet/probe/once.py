"""Ask the disk and git each question once, while several rules and memory folders look at one repository."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar, cast

Question = TypeVar("Question", bound="Callable[..., Any]")

_answers: list[dict[Any, Any]] = []  # one mapping for each `keeping_answers` block that is open


@contextmanager
def keeping_answers() -> Iterator[None]:
    """For a short piece of work that changes nothing. Outside it, as in a server, every question is asked anew."""
    _answers.append({})
    try:
        yield
    finally:
        _answers.pop()


def asked_once(question: Question) -> Question:
    """The question's arguments must be hashable, and its callers must leave the answer unchanged."""

    @wraps(question)
    def ask(*arguments: Any) -> Any:
        answers = _answers[-1] if _answers else {}
        if (question, arguments) not in answers:
            answers[question, arguments] = question(*arguments)
        return answers[question, arguments]

    return cast(Question, ask)
