"""Split text into words, in any script. Search, the duplicate check and the checks on skills all do it here.

The patterns are compiled on first use, because plain English needs almost none of them.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable

_LETTERS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar and Khmer
_CHARACTERS = "\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\U00020000-\U000323af"  # kana and Han
_HANGUL = "\uac00-\ud7a3"  # has spaces, but joins particles onto its words
_UNSPACED_RUN = f"[{_LETTERS}{_CHARACTERS}{_HANGUL}]+"
_UNSPACED_LEAD_BYTES = b"\xe0\xe1\xe3\xe4\xe5\xe6\xe7\xe8\xe9\xf0"  # in UTF-8, of _LETTERS and _CHARACTERS
# One character, or some letters up to the next vowel sign or tone mark, which are what \W matches in those scripts.
_SYLLABLE = rf"[{_CHARACTERS}]|(?:(?=\w)[{_LETTERS}])+(?:(?=\W)[{_LETTERS}])*"
_PUNCTUATION = rb"""!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"""
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_ACCENTS = "[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\ufe00-\ufe0f]"
_RESPELT = (
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}  # letters that Unicode does not take apart
    | {"c++": "cplusplus ", "c#": "csharp ", "f#": "fsharp "}
    | {"yment": "y"}  # SQLite's stemmer gives "deploy" and "deployment" different stems
)


def words(text: str) -> list[str]:
    """The folded words of a text. In a script without spaces, each two neighbouring characters count as a word."""
    folded = fold(text)
    if folded.isascii():
        return re.findall("[a-z0-9]+", folded)
    folded = split_unspaced(folded, lambda run: character_pairs(run) or run)
    return "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in folded).split()


def exact_words(text: str) -> set[str]:
    """The words with their accents and underscores kept, for telling whether one text says all that another does."""
    return set(re.findall(r"\w+", text.casefold()))


def quick_words(text: str) -> list[bytes]:
    """The lower-case words as UTF-8, fast enough for a whole folder. A script without spaces is cut into syllables."""
    data = text.lower().encode()
    if any(lead in data for lead in _UNSPACED_LEAD_BYTES):
        data = split_syllables(data.decode()).encode()
    return data.translate(_PUNCTUATION_TO_SPACES).split()


def fold(text: str) -> str:
    """Remove differences of case, accent and width."""
    if text.isascii():
        text = text.lower()
    else:
        text = unicodedata.normalize("NFC", re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", text).casefold()))
    for written, plain in _RESPELT.items():
        text = text.replace(written, plain)
    return text


def split_unspaced(text: str, split: Callable[[str], Iterable[str]]) -> str:
    """Replace each run of a script without spaces by the words that `split` makes of it."""
    return text if text.isascii() else re.sub(_UNSPACED_RUN, lambda run: f" {' '.join(split(run[0]))} ", text)


def split_syllables(text: str) -> str:
    """Put spaces around each syllable of a script that has none."""
    return text if text.isascii() else re.sub(_SYLLABLE, r" \g<0> ", text)


def character_pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]
