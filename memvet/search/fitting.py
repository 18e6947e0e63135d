"""Choose the few memories that fit a prompt well enough to be shown unasked.

A search only has to order memories, but a push must also know when to stay silent. So the score here is on one scale
for folders of any size and prompts of any length. benchmarks/recall/ has the measurements behind the constants.
"""

import math
import sqlite3
from collections import defaultdict
from collections.abc import Sized
from functools import cache

from memvet.search.ranking import Filter, Hit, hit_of
from memvet.search.sources import Source
from memvet.search.words import telling_words

_THRESHOLD = 0.5
NEAR_THE_BEST = 0.7  # a memory that scores under this share of the best is left out
_RUN = 10  # a long prompt is judged by its best run of this many words, so talk around the request costs nothing
_OPENING, _ENDING = 60, 30  # the words that are read; between them, a very long prompt is pasted material
_READ = 1500  # characters at each end, which hold those words
_IN_HEADING = 0.5  # what a word adds in the name or the description; in the body it adds up to 1
_UNSEEN = 10  # memories that are imagined to lack every word, so that words are rare in a folder of two as well
_COMMON = 200  # a word that more memories and index lines have tells too little to be worth fetching them
_CANDIDATES = 12
_LENGTH = 250  # characters of a passage, since one line may be only a heading or half a sentence

_LIVE = "FROM words (?) JOIN memories ON id = words.rowid WHERE NOT archived AND NOT is_index"


def fitting(index: sqlite3.Connection, prompt: str, sources: dict[int, Source], is_wanted: Filter) -> list[Hit]:
    """The live memories that fit, best first. Indexes are left out, since the model has them already."""
    words = telling_words(prompt if len(prompt) < 2 * _READ else f"{prompt[:_READ]} {prompt[-_READ:]}")
    del words[_OPENING:-_ENDING]
    scorer = Scorer(index)
    runs = [set(words[start : start + _RUN]) for start in range(max(1, len(words) - _RUN + 1))]
    scores = {}
    for id in scorer.scores(words):
        stamp, repository = index.execute("SELECT stamp, repository FROM memories WHERE id = ?", [id]).fetchone()
        if is_wanted(sources[stamp][0], repository):
            scores[id] = max(sum(scorer.gains(word).get(id, 0) for word in run) / _damping(run) for run in runs)
            if len(scores) == _CANDIDATES:
                break
    least = max(_THRESHOLD, NEAR_THE_BEST * max(scores.values(), default=0))
    chosen = sorted((id for id in scores if scores[id] >= least), key=lambda id: -scores[id])[:3]
    matches = {id: " OR ".join(f'"{word}"' for word in sorted(set(words)) if id in scorer.gains(word)) for id in chosen}
    return [hit_of(index, id, sources, match, length=_LENGTH) for id, match in matches.items()]


class Scorer:
    """Scores the live memories of an index for some words."""

    def __init__(self, index: sqlite3.Connection) -> None:
        self._index = index
        counts = "SELECT count(*), total(NOT archived AND NOT is_index) FROM memories"
        self._rows, self._memories = index.execute(counts).fetchone()
        self.gains = cache(self._gains)

    def scores(self, words: list[str]) -> dict[int, float]:
        totals: dict[int, float] = defaultdict(float)
        for word in (distinct := dict.fromkeys(words)):
            for id, gain in self.gains(word).items():
                totals[id] += gain
        damping = _damping(distinct)
        return {id: totals[id] / damping for id in sorted(totals, key=totals.__getitem__, reverse=True)}

    def having(self, word: str) -> list[int]:
        return [id for (id,) in self._index.execute(f"SELECT id {_LIVE}", [f'"{word}"'])]

    def _gains(self, word: str) -> dict[int, float]:
        """What one word adds to each memory that has it."""
        run, term = self._index.execute, f'"{word}"'
        [having] = run("SELECT count(*) FROM words (?)", [term]).fetchone()
        if not having or having > _COMMON:
            return {}
        in_body = run(f"SELECT id, -bm25(words, 0, 0, 1) {_LIVE}", [term]).fetchall()
        in_heading = {id for (id,) in run("SELECT rowid FROM words (?)", [f"{{title description}}: {term}"])}
        # FTS5's own rarity falls to nothing in a small folder, so it is divided out, along with its factor of k1 + 1.
        own_factor = 2.2 * max(1e-6, math.log((self._rows - having + 0.5) / (having + 0.5)))
        total = self._memories + _UNSEEN
        rarity = math.log1p(total / (len(in_body) + 0.5)) / math.log1p(total / 1.5)
        return {id: rarity * (score / own_factor + _IN_HEADING * (id in in_heading)) for id, score in in_body}


def _damping(words: Sized) -> float:
    """The more words there are, the more of them match by chance."""
    return math.sqrt(len(words) + 2)
