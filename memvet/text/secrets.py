"""Recognise credentials, so that they can be reported without ever being repeated."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MASK = "[redacted]"


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


# Kind, lower-case hints, pattern. A substring search is far quicker than a pattern, so a hint has to be there first.
# Issued tokens are known by their shape. A pattern with a `value` group finds one by its setting, and may be wrong.
_KINDS = (
    (
        "a private key",
        ("private key",),
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n)+(?:(?!-----)[\w+/=\s:,\\-]){16,}",
    ),
    ("an AWS access key", ("akia", "asia"), r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    ("a GitHub token", ("ghp_", "gho_", "ghs_", "ghu_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{30,}"),
    ("a GitHub token", ("_pat_",), r"github_pat_\w{30,}"),
    ("a GitLab token", ("glpat-",), r"glpat-[\w-]{20,}"),
    ("an API key", ("sk-",), r"\bsk-(?:(?:ant|proj|or|svcacct)-[\w-]{20,}|[A-Za-z0-9]{20,})"),
    ("a Stripe key", ("k_live_",), r"\b[sr]k_live_[A-Za-z0-9]{16,}"),
    ("a Slack token", ("xox",), r"\bxox[abeprs]-\d[\w-]{10,}"),
    ("a Slack webhook", ("slack.com",), r"hooks\.slack\.com/services/T\w+/B\w+/\w{16,}"),
    ("a Google API key", ("aiza",), r"\bAIza[\w-]{35}"),
    ("a package or model hub token", ("npm_", "hf_", "pypi-"), r"\b(?:(?:npm|hf)_[A-Za-z0-9]{32,}|pypi-AgE[\w-]{40,})"),
    ("a JSON web token", ("eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}"),
    ("a password in a URL", ("://",), r"://[^\s/:@]{0,99}:(?P<value>[^\s/@]{4,200})@"),
    ("a bearer token", ("bearer ",), r"(?i)\bbearer (?P<value>[\w.~+/=-]{20,})"),
    (
        "a password or key",
        ("passw", "secret", "token", "_key", "-key", "apikey", "api key"),
        r"(?i)(?:passw(?:or)?d|secret|token|(?:api|access|secret|private)[ _-]?key)[\"'`*]{0,3}"
        r"(?: {0,2}[:=]>?| is )[ \"'`*]{0,5}(?P<value>[^\s\"'`,;]{8,200})",
    ),
)
_PLACEHOLDER = r"(?i)x{6}|\.\.\.|…|\*\*\*|your[_-]|changeme|placeholder|redacted"
_CODE_OR_PLACE = r"^[$%~./@]|[<>{}()\[\]]|://|^[A-Z0-9]+(?:_[A-Z0-9]+)+\.?$|^[a-z]+\d{0,3}(?:[_./:-][a-z]+\d{0,3})+\.?$"


def find_secrets(text: str) -> list[Secret]:
    """The credentials in a text, in order, with no overlaps."""
    secrets: list[Secret] = []
    for secret in sorted(_candidates(text), key=lambda secret: secret.start):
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


def _candidates(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    for kind, hints, pattern in _KINDS:
        for hint in hints:
            if hint in lowered:
                for match in re.finditer(pattern, text):
                    group = match.lastgroup or 0
                    if not re.search(_PLACEHOLDER, match[group]) and (not group or _looks_chosen(match[group])):
                        yield Secret(kind, *match.span(group))
                break


def _looks_chosen(value: str) -> bool:
    """After `token:` comes a word, a variable or a path far more often than a token."""
    mixed = re.search(r"[A-Za-z]", value) and re.search(r"\d|[!#%^&]\w", value)
    return bool(mixed and not re.search(_CODE_OR_PLACE, value) and not re.match(r"\d{4}-\d\d-\d\d", value))
