"""Turn text into the words that are indexed, and a question into an FTS5 query. SQLite then stems both.

The patterns are compiled on first use, because a plain English query needs almost none of them.
"""

import re
from functools import lru_cache
from itertools import filterfalse, pairwise

from memvet.memory.words import character_pairs, fold, split_unspaced, words

TOKENIZER = "porter unicode61 remove_diacritics 0 categories 'L* N* M*'"

_HUMP = r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
_CAMEL_CASE = r"[A-Z]?(?<![a-z0-9])[a-z0-9]++[A-Z][A-Za-z0-9]*+|(?<![A-Z])[A-Z]{2,}+(?=[a-z]{2})[A-Za-z0-9]*+"
_FILLER = """
a about after again all also am an and any anything are as at be because been before being but by can could d did didn
do does doesn doing don for from had has have having he her here him his how i if in into is isn it its just ll m me my
of on or our ours re s shall she should so some something t than that the their them then there these they this those to
too us ve very was wasn we were what when where whether which while who whom whose why will with would you your
"""
# People say these to an agent about any subject. In a small folder they would pass for rare words.
_TALK = """
actually add already always another anyway back better both change come done down each else even ever every first fix
get give go going good great know last let like little look looks make many may maybe might more most much must need
never new next no not now off ok okay once one only other out over own please put quite really right same say see since
still sure take tell thank thanks thing things think though three through time try two until up use want way well
without work write yes yet
"""
_PLAIN = {*_FILLER.split(), *_TALK.split()}


def indexed(text: str) -> str:
    """The text to index. `getUserId` is added in parts, and a script without spaces as characters and their pairs."""
    with_capitals = " ".join(filterfalse(str.islower, text.split()))  # spares the slow pattern most of the text
    parts = (re.sub(_HUMP, " ", name) for name in re.findall(_CAMEL_CASE, with_capitals))
    return split_unspaced(fold(" ".join((text, *parts))), lambda run: [*run, *character_pairs(run)])


def telling_words(text: str) -> list[str]:
    """The words that say what a text is about, in their order. The parts of an identifier follow it."""
    return [word for written in text.split() for word in _telling_parts(written)]


@lru_cache(maxsize=50_000)  # `review` reads a whole folder, which says the same words over and over
def _telling_parts(written: str) -> list[str]:
    whole = words(written)
    parts = whole if written[1:].islower() else dict.fromkeys(whole + words(re.sub(_HUMP, " ", written)))
    return [word for word in parts if word not in _PLAIN and len(word) > 1]


def match_query(question: str) -> str:
    """An FTS5 query for any word of the question, or "" if it has none. Every word is quoted, so none is syntax."""
    phrases: list[str] = []
    for written in question.replace("'", " ").replace("’", " ").split():
        whole = words(written)
        parts = words(re.sub(_HUMP, " ", written))
        phrases += whole + parts
        if len(parts) > 1:  # an identifier or a path counts most where it is whole, however it is spelt there
            phrases += [" ".join(whole), " ".join(parts), "".join(parts)]
    filler = set(_FILLER.split())
    telling = [phrase for phrase in phrases if phrase not in filler] or phrases
    # "time zone" may have been written "timezone".
    compounds = [f'"{"".join(pair)}"' for pair in pairwise(words(question)) if filler.isdisjoint(pair)]
    return " OR ".join(dict.fromkeys([*map(_term, telling), *compounds]))


def _term(phrase: str) -> str:
    """Quote a phrase, as a prefix if it is long. The stemmer knows only English, so other words lose their ending."""
    if not phrase.isascii() and phrase.isalpha() and len(phrase) >= 5:
        return f'"{phrase[: max(4, len(phrase) - 2)]}"*'
    return f'"{phrase}"*' if len(phrase) >= 4 else f'"{phrase}"'
