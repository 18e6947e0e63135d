"""Recognise credentials, so that they can be reported without ever being repeated."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from string import ascii_letters, digits
from typing import NamedTuple

MASK = "[redacted]"
_SHORTEST = 4  # no secret that is recognised has fewer characters
# A file that starts with the mark of UTF-16 or UTF-32, or has a run of letters with NUL bytes between them.
_WIDE_TEXT = r"\A(?:\udcff\udcfe|\x00{0,2}\udcfe\udcff|\x00{0,3}(?:[\t-~]\x00{1,3}){4})|(?:[\t-~]\x00){40}"


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


# Issued tokens are known by their shape: a kind, a prefix, and the pattern of the rest.
_ISSUED = [
    (kind, prefix, rest)
    for kind, prefixes, rest in (
        ("an AWS access key", "AKIA ASIA", r"(?<!\w{5})[A-Z0-9]{16}\b"),
        ("a GitHub token", "ghp_ gho_ ghs_ ghu_ ghr_ github_pat_", r"[A-Za-z0-9]{20}\w{10,}"),
        ("a GitLab token", "glpat-", r"[\w-]{20,}"),
        ("an API key", "sk-", r"(?<![A-Za-z]{3}-)(?:(?:ant|proj|or|svcacct|admin)-[\w-]{20,}|[A-Za-z0-9]{20,})"),
        ("an API key", "gsk_ xai- pplx- lin_api_ ntn_ sbp_ shpat_ dop_v1_", r"[A-Za-z0-9]{32,}"),
        ("an API key", "hvs. tskey- ATATT3 SG.", r"(?=[\w.-]{0,40}?[A-Za-z]\d+[A-Za-z]+\d)[\w.=-]{40,}"),
        ("a Stripe key", "sk_live_ rk_live_ sk_test_ whsec_", r"[A-Za-z0-9]{16,}"),
        ("a Slack token", "xox xapp", r"[abeprs]?-\d[\w-]{10,}"),
        ("a Slack webhook", "hooks.slack.com/services/", r"T\w+/B\w+/\w{16,}"),
        ("a Discord webhook", "discord.com/api/webhooks/", r"\d+/[\w-]{30,}"),
        ("a Telegram token", ":AA", r"(?<=\d{8}:AA)[\w-]{33}"),
        ("a Google API key", "AIza", r"[\w-]{35}"),
        ("a Google OAuth secret", "GOCSPX- ya29.", r"[\w-]{24,}"),
        ("a package or model hub token", "npm_ hf_", r"[A-Za-z0-9]{32,}"),
        ("a package or model hub token", "pypi-AgE dckr_pat_", r"[\w-]{24,}"),
        ("a private key", "AGE-SECRET-KEY-1", r"[A-Z0-9]{50,}"),
        ("a JSON web token", "eyJ", r"(?<![\w-]eyJ)[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}"),
    )
    for prefix in prefixes.split()
]
# Only words of 20 characters can hold one. Spelt as a row of a's, those are found many times faster than by a class.
_WORD_BYTES = f"{ascii_letters}{digits}_.:/-".encode()
_AS_A = bytes.maketrans(_WORD_BYTES, b"a" * len(_WORD_BYTES))
_LONG_WORD = re.compile(b"a" * 20 + b"+")

_PLACEHOLDER = r"(?i)x{6}|\.\.\.|…|\*\*\*|your[_-]|changeme|placeholder|redacted|(?-i:EXAMPLE)"
# A `$` also starts passwords, so what follows it has to read as a variable, or as the scheme of a password's hash.
_VARIABLE = (
    r"^\$(?:[{(]|\d\b|(?:[A-Z_][A-Z\d_]*|[A-Za-z_]+\d?|\w*(?i:pass|pwd|secret|token|key)[A-Za-z_]*\d?)(?![\w$!#@%^*])"
    r"|(?:\d[a-z]?|g?y|apr1|argon2\w*|scrypt|pbkdf2[\w-]*)\$)"
)
_CODE_OR_PLACE = (
    rf"{_VARIABLE}|^[%~<{{(\[]|^[\w.:-]+[{{(\[]|://|\.[a-z][a-z\d]{{1,3}}$|^\d{{4}}-\d\d-\d\d|^0x[\da-fA-F]{{40}}$"
)
_NAME = (
    r"^[./@]|^[A-Z0-9]+(?:_[A-Z0-9]+)+$|^[a-z]+\d{0,3}(?:[_./:-][a-z]+\d{0,3})+$|^[a-z]+(?:\.[A-Za-z]\w*)+$"
    r"|(?i:^(?:1password|argon2|pbkdf2|base64|oauth2|(?:sha|aes)-?\d|\d+-?(?:char|digit|byte|bit)))"
)
_STOCK_WORD = r"(?i:pass|pwd|secret$|token|key|postgres|mysql|example|test)|^[A-Z_]+$|[<>]"
# What a form, a validator or a colleague says about a password, and the commands that fetch one.
_TALK = (
    r"(?i)\b(?:pass|password|passphrase|secret|token|required?|must|enter|your|least|min|max|chars?|characters|invalid"
    r"|wrong|see|ask|stored|vault|from|same|set|not|none|string|varchar|null|echo|cat|openssl|1password)s?\b|\s[-$|]|[/=]"
)


def _looks_generated(value: str) -> bool:
    """After `token:` comes a word, a variable or a path far more often than a token."""
    jumble = r"\d[A-Za-z]+\d+[A-Za-z]|[A-Za-z]\d+[A-Za-z]+\d|(?:[A-Z]{1,4}[a-z]{1,2}){6}|(?=[A-Za-z]{0,19}\d)[^\W_]{20}"
    word_and_number = r"^[A-Za-z]{5,}[a-z][!#%^&@]?\d{3,}\W?$"
    return len(value) >= 10 and bool(re.search(f"{jumble}|{word_and_number}", value))


def _looks_chosen(value: str) -> bool:
    """People make up shorter and plainer passwords than programs do."""
    return bool(re.search(r"[A-Za-z]", value) and re.search(r"\d|[!#$%^&]\w", value) and not re.search(_NAME, value))


def _is_no_stock_word(value: str) -> bool:
    return _looks_chosen(value) or (len(value) >= 10 and not re.search(f"{_STOCK_WORD}|{_NAME}", value))


def _is_no_example(value: str) -> bool:
    """For a database on one's own machine, people write a word and perhaps a number, and mean nothing by it."""
    return _is_no_stock_word(value) and not re.fullmatch(
        r"(?:[a-z_-]+|(?i:p[a@4]ss(?:w[o0]rd)?|test|admin))\d*!?", value
    )


def _is_chosen_in_quotes(value: str) -> bool:
    """Spaces make it a passphrase, or else a remark."""
    if " " not in value:
        return _looks_chosen(value)
    is_plain_words = re.fullmatch(r"[a-z]{3,}(?: +(?!(?:the|and|for) )[a-z]{3,}){2,}", value) is not None
    return (is_plain_words or _looks_chosen(value)) and not re.search(_TALK, value)


_PASSWORD = r"(?i:pass(?:word|wd|phrase)|(?<=_)pass|pwd)"
_KEY = (
    r"(?i:secret|token|(?:(?<=api)|(?<=account)|(?<=secret)|(?<=access)|(?<=private)|(?<=[?&])"
    r"|(?<=api.)|(?<=secret.)|(?<=access.)|(?<=private.)|(?<=master.)|(?<=signing.)|(?<=encryption.))key(?:_base)?)"
    r"|(?<=_)(?<!PUBLIC_)(?<!CACHE_)(?<!SITE_)(?<!IDEMPOTENCY_)KEY"
)
# Quotes may be escaped, as they are in JSON and in the lines that findings suggest.
_IS = r"(?:\\(?=\"))?[\"'`*]{0,3}(?: \([^()\n]{1,30}\)\**)?(?:[ \t]{0,30}[:=：][=>]?|(?: for [\w -]{1,40}?)? is )"
_IS_NEXT_TO = r"[\"'`*]{0,3}(?: {0,30}[|—–>]| -| )"
# A comma is part of a value, unless a space or the next setting follows it.
_LETTER = r"(?:[^\s\"'`,;<]|,(?=[^\s\"'`,])(?![\w-]{1,40}[=:]))"
_VALUE = rf"(?:[ \t\"'`*]|\\\"){{0,30}}(?P<value>(?!,){_LETTER}{{6,}}[^\\\s\"'`,;<>.*|)\]}}])"
_IN_QUOTES = (
    r"[ \t*]{0,30}(?P<quote>\\\"|[\"'`])(?P<value>[^\s\"'`,.;:)](?:(?!(?P=quote))[^\n]){5,98}[^\s\"'`])(?P=quote)(?!\w)"
)
_EXAMPLE_HOST = (
    r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|host\.docker\.internal|(?:\w+\.)?example\.(?:com|org))(?!\.?[\w@-])"
)
_USER = r"[^\s/:@]{0,99}:"
_IN_URL = rf"://{_USER}(?P<value>[^\s/]{{4,200}})@"

# The rest are known by their setting, and may be wrong: a kind, the lower-case words at which the pattern starts, the
# pattern, and what its value has to look like.
_SETTINGS: tuple[tuple[str, tuple[bytes, ...], str, Callable[[str], bool]], ...] = (
    (
        "a private key",
        (b"-----begin",),
        r"(?P<value>-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n)+(?:(?!-----)[\w+/=\s:,>\\-]){16,})",
        bool,
    ),
    ("a password in a URL", (b"://",), rf"{_IN_URL}(?!{_EXAMPLE_HOST})", _is_no_stock_word),
    ("a password in a URL", (b"://",), rf"{_IN_URL}(?={_EXAMPLE_HOST})", _is_no_example),
    ("a password in a URL", (b"://",), r"://(?P<value>\w{32,200})@(?![\w.]*sentry)", _looks_generated),
    ("a bearer token", (b"bearer ",), r"(?i:bearer) (?P<value>[\w.~+/=-]{20,})", _looks_chosen),
    ("a password or key", (b"basic ",), r"(?<=: )Basic (?P<value>[A-Za-z0-9+/]{12,}=*)", _looks_chosen),
    ("a password or key", (b"curl ",), rf"curl [^\n]{{0,200}}?(?:-u|--user) [\"']?{_USER}{_VALUE}", _looks_chosen),
    (
        "a password or key",
        (b"mysql", b"pass"),
        rf"(?:mysql[^\n|;&]{{0,99}}?|(?<=ssh)pass) -p{_VALUE}",
        _looks_generated,
    ),
    ("a password or key", (b"pass", b"pwd"), _PASSWORD + _IS + _VALUE, _looks_chosen),
    ("a password or key", (b"pass", b"pwd"), _PASSWORD + _IS + _IN_QUOTES, _is_chosen_in_quotes),
    (
        "a password or key",
        (b"pass", b"secret", b"token", b"key"),
        f"(?:{_PASSWORD}|{_KEY})(?:{_IS}|{_IS_NEXT_TO}){_VALUE}",
        _looks_generated,
    ),
)
_FIRST_WORDS = {word for _, words, *_ in _SETTINGS for word in words}


def find_secrets(text: str) -> list[Secret]:
    """The credentials in a text, in order, with no overlaps."""
    secrets: list[Secret] = []
    letters = text.encode("ascii", "replace")  # a byte for each character, so that offsets agree
    for secret in sorted([*_issued(text, letters), *_in_settings(text, letters.lower())], key=lambda each: each.start):
        if secrets and secret.start < secrets[-1].end:
            secrets[-1] = secrets[-1]._replace(end=max(secret.end, secrets[-1].end))
        else:
            secrets.append(secret)
    return secrets


def redact(text: str) -> str:
    pieces, position = [], 0
    for secret in find_secrets(text):
        pieces += [text[position : secret.start], MASK]
        position = secret.end
    return "".join(pieces) + text[position:]


def secret_values(text: str) -> set[str]:
    return {text[secret.start : secret.end] for secret in find_secrets(text)}


def masking(values: Collection[str]) -> Callable[[str], str]:
    """A function that hides these secrets wherever they stand, even without the words by which they were known.

    Its time grows with the text alone, however many secrets there are.
    """
    lengths: dict[str, set[int]] = {}
    for value in values:
        lengths.setdefault(value[:_SHORTEST], set()).add(len(value))

    @lru_cache(maxsize=256)
    def masked(text: str) -> str:
        pieces, done = [], 0
        for start in (start for start in range(len(text)) if text[start : start + _SHORTEST] in lengths):
            fitting = [n for n in lengths[text[start : start + _SHORTEST]] if text[start : start + n] in values]
            if fitting:
                pieces += [text[done:start], MASK] if start >= done else []
                done = max(done, start + max(fitting))
        return "".join(pieces) + text[done:]

    return masked if values else str


def without_secrets(text: str) -> str:
    """Like `redact`, but a secret is also hidden where the text repeats it."""
    return masking(secret_values(text))(text)


def is_unsearchable(text: str, name: str) -> bool:
    """Whether a file holds text in an encoding, such as UTF-16, in which no secret would be recognised."""
    return "\0" in text and (name.endswith(".md") or re.search(_WIDE_TEXT, text) is not None)


def _issued(text: str, letters: bytes) -> Iterator[Secret]:
    spans = [word.span() for word in _LONG_WORD.finditer(letters.translate(_AS_A))]
    long_words = " ".join([text[start:end] for start, end in spans])
    for kind, prefix, rest in _ISSUED if spans else ():
        if prefix in long_words:
            for match in re.finditer(re.escape(prefix) + rest, text):
                if not re.search(_PLACEHOLDER, match[0]):
                    yield Secret(kind, *match.span())


def _in_settings(text: str, lowered: bytes) -> Iterator[Secret]:
    """A substring search is far quicker than a pattern, so each pattern is tried only where one of its words is."""
    firsts = {word: position for word in _FIRST_WORDS if (position := lowered.find(word)) >= 0}
    for kind, words, pattern, is_plausible in _SETTINGS if firsts else ():
        for word in words:
            position = firsts.get(word, -1)
            while position >= 0:
                if match := re.compile(pattern).match(text, position):
                    sample = match["value"][:200]
                    if not re.search(f"{_PLACEHOLDER}|(?-i:{_CODE_OR_PLACE})", sample) and is_plausible(sample):
                        yield Secret(kind, *match.span("value"))
                position = lowered.find(word, match.end() if match else position + 1)
