"""The words by which a model chooses a skill or an agent."""

import re
from functools import cache

from memvet.memory.document import Document

_FILLER = """
a about agent all also an and any anything are as ask assist assistant at be by can claude code description different
do does e everything expert for from g general generic good handle help helper helpful here i if in into is it its
kind many misc much must need of on or proactively purpose request should skill sort specialist stuff task tbd that
the their them these thing this to todo tool trigger use used useful user utility various want well when whenever with
work you your
"""
_EXAMPLES = re.compile(r"<example>.*|\bExamples?:.*", re.DOTALL)  # generated agents all have the same scaffolding
# Chinese, Japanese and Thai have no spaces, so two characters stand for a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W_\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")


def telling_words(text: str) -> set[str]:
    """The words of a text that say what it is about, with plurals folded."""
    return _folded(text) - _folded(_FILLER)


def triggers(definition: Document) -> set[str]:
    description = f"{definition.value('description')} {definition.value('when_to_use')}"
    return telling_words(_EXAMPLES.sub("", description)) or telling_words(description)


@cache
def _folded(text: str) -> set[str]:
    return {word.removesuffix("s") for word in _WORD.findall(text.lower())}
