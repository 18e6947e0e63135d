"""Which memories are about the same subject as another, and which still state what another has stopped stating."""

import re
import sqlite3
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from memvet.memory.retired import Retired, retired_in
from memvet.search.fitting import NEAR_THE_BEST, Scorer
from memvet.search.sources import Source
from memvet.search.view import View
from memvet.search.words import telling_words

if TYPE_CHECKING:
    from memvet.search.meaning import Model

# Scores are scaled so that 1 means two memories on one subject. These are the values that give 1.
_SAME_IN_WORDS, _SAME_IN_MEANING = 0.85, 0.65
_UNRELATED = 0.2  # the cosine, and also the scaled score, that two memories of one project reach by chance
_OPENING = 24  # the words of a memory, from its name on, that are taken to say what it is about
_READ = 3000  # characters of a body in which a value is looked for
_MAX_HOLDERS = 5  # a word that more memories have, and over a tenth of them, is vocabulary and not a value
_TOKEN = re.compile(r"`[^`\n]{2,80}`|\w(?:[\w.:/@+-]*\w)?|[.!?:\n]")
_DATE = re.compile(r"(?:19|20)\d\d(?:-\d\d){0,2}(?:T.*)?")


class Text(NamedTuple):
    """A memory as the index has it, with its secrets masked."""

    source: Source
    name: str
    description: str
    body: str
    body_line: int


class Holder(NamedTuple):
    text: Text
    line: int | None  # None when the value stands in the description
    value: str


class Neighbourhood:
    """The live memories of a view, and how near they are to each other."""

    def __init__(self, index: sqlite3.Connection, view: View, model: Model | None) -> None:
        self.index, self.view, self.scorer = index, view, Scorer(index)
        self._cosines = model.neighbours(index, view) if model else None
        rows = index.execute("SELECT id, stamp, repository, archived FROM memories WHERE NOT is_index").fetchall()
        self.ids: dict[Source, int] = {view.sources[stamp]: id for id, stamp, *_ in rows}
        self.live: dict[int, Source] = {
            id: view.sources[stamp]
            for id, stamp, repository, archived in rows
            if not archived and view.is_wanted(view.sources[stamp][0], repository)
        }

    def text(self, id: int) -> Text:
        query = "SELECT stamp, name, description, body, body_line FROM memories JOIN texts USING (id) WHERE id = ?"
        stamp, *texts = self.index.execute(query, [id]).fetchone()
        return Text(self.view.sources[stamp], *texts)

    def near(self, id: int) -> dict[int, float]:
        """The other live memories that are near one, each with its score, the nearest first."""
        _, name, description, body, _ = self.text(id)
        words = list(dict.fromkeys(telling_words(f"{name} {description} {body[:_READ]}")))[:_OPENING]
        scores = {other: score / _SAME_IN_WORDS for other, score in self.scorer.scores(words).items()}
        if self._cosines and (cosines := self._cosines(id)):
            span = _SAME_IN_MEANING - _UNRELATED
            scaled = {other: (cosine - _UNRELATED) / span for other, cosine in cosines.items()}
            scores = {other: (scores.get(other, 0) + 3 * max(0, score)) / 4 for other, score in scaled.items()}
        scores = {other: score for other, score in scores.items() if other != id and other in self.live}
        least = max(_UNRELATED, NEAR_THE_BEST * max(scores.values(), default=0))
        near = [other for other, score in scores.items() if score >= least]
        return {other: scores[other] for other in sorted(near, key=lambda other: -scores[other])}

    def holders(self, old: int, new: int) -> list[Holder]:
        """The other live memories that state a value which `old` has and its successor has dropped."""
        found: dict[int, Holder] = {}
        for fact in dropped_values(self.text(old), self.text(new)):
            phrase = " ".join(telling_words(fact.text)[:1])
            having = [id for id in self.scorer.having(phrase) if id in self.live and id not in (old, new)]
            own = {id: holder for id in having if (holder := _holder(self.text(id), fact))}
            if fact.replacement or len(own) <= max(_MAX_HOLDERS, len(self.live) // 10):
                found |= {id: holder for id, holder in own.items() if id not in found}
        return list(found.values())


def _holder(text: Text, fact: Retired) -> Holder | None:
    for line, _ in retired_in(text.body, [fact]):
        return Holder(text, text.body_line + line - 1, fact.text)
    return Holder(text, None, fact.text) if retired_in(text.description, [fact]) else None


def dropped_values(old: Text, new: Text) -> Iterator[Retired]:
    """The values that only the old text states, the surest first.

    A value is a word or two that the new text has swapped for others in the same sentence, or else a name, a number
    or a code span in the old text's description or first paragraph.
    """
    before, after = (_TOKEN.findall(f"{text.description}\n{text.body[:_READ]}") for text in (old, new))
    swapped: dict[str, str] = {}
    for left, right in pairwise([Match(0, 0, 0), *SequenceMatcher(None, before, after, False).get_matching_blocks()]):
        gone, come = before[left.a + left.size : right.a], after[left.b + left.size : right.b]
        around = before[left.a : left.a + left.size] + before[right.a : right.a + right.size]
        if len(gone) == len(come) <= 2 and len(telling_words(" ".join(around))) >= 2:
            swapped |= dict(zip(gone, come, strict=True))
    paragraph = re.sub(r"(?m)^#.*", "", old.body[:_READ]).strip().partition("\n\n")[0]  # headings capitalise any word
    opening = _TOKEN.findall(f"{old.description}\n{paragraph}")
    marked = [token for previous, token in pairwise(["\n", *opening]) if _is_marked(token, previous)]
    # "We moved from Netlify to Cloudflare" still has the old name. After such words, it does not count as kept.
    kept = re.sub(r"(?i)\b(?:from|not|was|instead of|no longer|replaces?|off) \S+", "", f"{new.description} {new.body}")
    for token in dict.fromkeys([*swapped, *marked]):
        fact = Retired(token.strip("`"), swapped.get(token, "").strip("`"))
        if telling_words(token) and not _DATE.fullmatch(token) and not retired_in(kept, [Retired(fact.text)]):
            yield fact


def _is_marked(token: str, previous: str) -> bool:
    """Whether its spelling shows a word to be a value: code, a number of some length, or a name inside a sentence."""
    is_name = token[0].isupper() and previous not in ".!?:\n"
    return len(token) > 2 and bool(is_name or re.search(r"[`\d_.@]|[a-z][A-Z]", token))
