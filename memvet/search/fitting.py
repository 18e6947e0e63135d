"""Choose the few memories that fit a prompt well enough to be shown unasked.

A search only has to order memories, but a push must also know when to stay silent. So the score here is on one scale
for folders of any size and prompts of any length. benchmarks/recall/ has the measurements behind the constants.
"""

import math
import sqlite3
from collections import Counter

from memvet.search.ranking import Filter, Hit, hit_of
from memvet.search.sources import Source
from memvet.search.words import telling_words

_THRESHOLD = 0.5
_NEAR_THE_BEST = 0.7  # a memory that scores under this share of the best is left out
_RUN = 10  # a long prompt is judged by its best run of this many words, so talk around the request costs nothing
_OPENING, _ENDING = 60, 30  # the words that are read; between them, a very long prompt is pasted material
_READ = 1500  # characters at each end, which hold those words
_IN_HEADING = 0.5  # what a word adds in the name or the description; in the body it adds up to 1
_UNSEEN = 10  # memories that are imagined to lack every word, so that words are rare in a folder of two as well
_COMMON = 100  # a word that more memories have tells too little to be worth fetching them
_CANDIDATES = 12
_LENGTH = 250  # characters of a passage, since one line may be only a heading or half a sentence

_LIVE = "FROM words (?) JOIN memories ON id = words.rowid WHERE NOT archived AND NOT is_index"


def fitting(index: sqlite3.Connection, prompt: str, sources: dict[int, Source], is_wanted: Filter) -> list[Hit]:
    """The live memories that fit, best first. Indexes are left out, since the model has them already."""
    words = telling_words(prompt if len(prompt) < 2 * _READ else f"{prompt[:_READ]} {prompt[-_READ:]}")
    del words[_OPENING:-_ENDING]
    rows, memories = index.execute("SELECT count(*), total(NOT archived AND NOT is_index) FROM memories").fetchone()
    gains = {word: _gains(index, f'"{word}"', rows, memories) for word in set(words)}
    totals: Counter[int] = Counter()
    for gain in gains.values():
        totals.update(gain)
    runs = [set(words[start : start + _RUN]) for start in range(max(1, len(words) - _RUN + 1))]
    scores = {}
    for id, _ in totals.most_common():
        stamp, repository = index.execute("SELECT stamp, repository FROM memories WHERE id = ?", [id]).fetchone()
        if is_wanted(sources[stamp][0], repository):
            scores[id] = max(sum(gains[word].get(id, 0) for word in run) / math.sqrt(len(run) + 2) for run in runs)
            if len(scores) == _CANDIDATES:
                break
    least = max(_THRESHOLD, _NEAR_THE_BEST * max(scores.values(), default=0))
    chosen = sorted((id for id in scores if scores[id] >= least), key=lambda id: -scores[id])[:3]
    matches = {id: " OR ".join(f'"{word}"' for word in gains if id in gains[word]) for id in chosen}
    return [hit_of(index, id, sources, match, length=_LENGTH) for id, match in matches.items()]


def _gains(index: sqlite3.Connection, term: str, rows: int, memories: float) -> dict[int, float]:
    """What one word adds to each memory that has it."""
    [having] = index.execute("SELECT count(*) FROM words (?)", [term]).fetchone()
    if not having or having > 2 * _COMMON:  # a memory's index line has its words too
        return {}
    in_body = index.execute(f"SELECT id, -bm25(words, 0, 0, 1) {_LIVE}", [term]).fetchall()
    in_heading = {id for (id,) in index.execute("SELECT rowid FROM words (?)", [f"{{title description}}: {term}"])}
    # FTS5's own rarity falls to nothing in a small folder, so it is divided out, along with its factor of k1 + 1.
    own_factor = 2.2 * max(1e-6, math.log((rows - having + 0.5) / (having + 0.5)))
    rarity = math.log1p((memories + _UNSEEN) / (len(in_body) + 0.5)) / math.log1p((memories + _UNSEEN) / 1.5)
    return {id: rarity * (score / own_factor + _IN_HEADING * (id in in_heading)) for id, score in in_body}
