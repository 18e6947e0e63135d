"""Find memories that say nearly the same thing, in time that grows with their number and not with its square."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress
from operator import eq
from zlib import crc32

from memvet.memory.document import Document, reading
from memvet.memory.words import quick_words, split_syllables

_SKETCH_SIZE = 16
_MIN_SHARED = 4  # two texts that are 60% alike share about 11 of 16, so hardly any pair is missed
_BUCKET_SIZE = 8  # a phrase that many texts have tells nothing, and would make the work quadratic
_MIN_PAIRS = 7  # shorter texts are alike by chance, so they count only when they are the same
_MIN_WORDS = 3  # "Port 443." is another fact under each name

_HEADING = re.compile(r"\n#[^\n]*")  # templates give every memory the same headings


def word_pairs(text: str) -> set[int]:
    """A number for each two neighbouring words."""
    words = quick_words(_HEADING.sub("", f"\n{text}"))
    return set(map(crc32, words[1:], map(crc32, words), strict=False))


def similarity(ours: set[int], theirs: set[int]) -> float:
    """The share of word pairs that two texts have in common, from 0 to 1."""
    shared = len(ours & theirs)
    return shared / (len(ours) + len(theirs) - shared) if min(len(ours), len(theirs)) >= _MIN_PAIRS else 0.0


def wording(text: str) -> str:
    """Equal for two texts that differ only in case, spacing or a full stop. Empty for one that is too short to tell."""
    lowered = text.lower().rstrip().rstrip(".!。")
    return " ".join(lowered.split()) if len(split_syllables(lowered).split()) >= _MIN_WORDS else ""


@reading
def sketch(document: Document) -> list[int]:
    """A sample of the body's word pairs. Two texts that are much alike have much the same one."""
    return sorted(word_pairs(document.body))[:_SKETCH_SIZE]


def near_duplicates(documents: Sequence[Document], threshold: float) -> Iterator[tuple[int, int, float]]:
    """Each body that repeats an earlier one: its position, the earlier one's, and how alike they are."""
    buckets: dict[int, list[int]] = {}
    short: dict[str, int] = {}
    for position, document in enumerate(documents):
        if len(sample := sketch(document)) < _MIN_PAIRS:
            if (words := wording(document.body)) and short.setdefault(words, position) != position:
                yield position, short[words], 1.0
            continue
        neighbours: list[int] = []
        for pair in sample:
            bucket = buckets.setdefault(pair, [])
            neighbours += bucket
            if len(bucket) < _BUCKET_SIZE:
                bucket.append(position)
        neighbours.sort()
        often = compress(neighbours, map(eq, neighbours, neighbours[_MIN_SHARED - 1 :], strict=False))
        likely = dict.fromkeys(often)
        pairs = word_pairs(document.body) if likely else set()
        for earlier in likely:
            if (alike := similarity(pairs, word_pairs(documents[earlier].body))) >= threshold:
                yield position, earlier, alike
                break
