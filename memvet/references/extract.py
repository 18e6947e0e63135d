"""Find the paths and symbols that a text mentions, and tell them from look-alikes such as `and/or` or a URL."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from memvet.memory.document import Document, reading
from memvet.secrets import find_secrets

# What makes a name with no slash a file, where `user.name` is not one.
EXTENSIONS = frozenset(
    """astro bash bat c cc cfg cjs clj cmake conf cpp cs cshtml csproj css csv cxx dart docx eex ejs erb erl ex exs gd
    glsl go gradle graphql groovy h hbs hcl heex hpp hs htm html ini ino ipynb j2 java jl jpg js json jsonc jsonl jsx kt
    kts lock lua md mdc mdx mjs mk mts nix pdf php pl plist png prisma proto ps1 py pyi razor rb ron rs rst sass scala
    scss sh sln sol sql svelte svg swift tex tf tfvars toml tres ts tscn tsv tsx txt vue wgsl xaml xlsx xml yaml yml
    zig zsh""".split()  # noqa: SIM905
)
_PRODUCTS = re.compile(r"(?:Node|Next|Nuxt|Vue|React|Three|Chart|D3|Express|Nest|Alpine|Ember|Solid|Pixi|Auth)\.js")

_PATH = re.compile(r"[\w.~/\[(*{<$…][\w.~@+/\[\]()*{},<>$…\u2600-\u27bf\ufe0f\U0001f300-\U0001faff -]*")  # emoji too
_SUFFIX = re.compile(r"(?::\d[\d:,+–-]*|#[\w-]+|::?[A-Za-z_][\w:.]*(?:\(\))?)\Z")
_NAMED = re.compile(r"[^:]+\.\w+(?:::?\w+)*?::?([A-Za-z_][\w.]*(?:\(\))?)")
# Most code spans are one of these two, and need none of the slower tests.
_PLAIN = re.compile(
    r"(?P<path>(?:[\w-]++/)++[A-Za-z_][\w-]*+\.(?P<extension>[a-z]++))(?::\d++)?"
    r"|(?P<name>[a-z]++(?:_[a-z]++|_\d{1,5}+|[A-Z][a-z]{2,}+)++)(?:\(\))?"
)
_EXTENSION = re.compile(r"[^./]\.([a-z][a-z0-9]{0,9})$")
_BARE = re.compile(r"\.[a-z][\w.-]{2,}|[A-Z][a-z]+file(?:\.\w+)?")  # .eslintrc and Dockerfile, but also .toFixed
_WILDCARD = re.compile(r"[*{}<>$]|[xX]xx|XXX|YYYY|NNN|(?:^|/)path/to/")
_UNUSUAL = re.compile(r"xx|XXX|YYYY|NNN|path/to/|^localhost|^-|[A-Za-z]{16}")
_HOST = re.compile(r"(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|co|edu|gov|me)/|localhost|\d+(?:\.\d+){3}/")
_SYMBOL = re.compile(
    r"[&:@]?(?P<name>[A-Za-z_]\w*(?:(?:\.|::|#|->)[A-Za-z_]\w*)*)[?!]?(?P<call>/\d{1,2}|\(.*\))?[;:]?", re.ASCII
)
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]|[A-Z]{2}[a-z]{2}|^_[a-z]{2}")

MAX_LINE = 10_000  # characters that are read for context, so that one huge line does not take quadratic time
_MAX_LENGTH = 300
_TIGHT_SPAN = re.compile(r"`([^`\s]{1,300}+)`")
# After a span that is wrapped over two lines, a pattern cannot tell which backticks open, so it takes each in turn.
_BETWEEN_BACKTICKS = re.compile(r"`([^`\n]{1,300}+)(?=`)")
_NAMING = re.compile(r"\.[a-z]++::?[A-Za-z_]")  # as in a.py::test_b
_SIBLING = re.compile(r"(?:\./|\.\./|archive/)?[^/]+\.md")
# Starting from the dot is what makes this quick.
_FILE_ENDING = re.compile(r"\.[a-z][a-z0-9]{0,9}+(?![A-Za-z0-9_/(-]|\.\w)")
_NOT_OF_A_PATH = re.compile(r"[^A-Za-z0-9À-ɏЀ-ӿ_.~@+/\[\]()*{}<>$…:\\-]|\]\(|\*\*(?!/)|(?<!\w):(?!/)")


class Reference(NamedTuple):
    subject: str  # as written, without a line or an anchor
    key: str  # what to look for: the tail of a path, or a symbol's words
    is_path: bool
    is_file: bool = False  # it has an extension
    is_whole: bool = True  # not so for a pattern, of which the key is only the fixed folder

    @property
    def is_specific(self) -> bool:
        """Whether it has both a slash and an extension, and so is almost certainly a path."""
        return self.is_file and "/" in self.subject

    @property
    def member(self) -> str:
        """A symbol's last word."""
        return self.key.rpartition(" ")[2]


class Mention(NamedTuple):
    reference: Reference
    line: int
    in_code: bool
    written: str  # the text that stands for it on its line


def without_suffix(path: str) -> str:
    """The path without a trailing `:line`, `#anchor` or `::name`."""
    return _SUFFIX.sub("", path)


def tail_of(path: str) -> str:
    """The part of a path that does not depend on where it was written from."""
    path = re.sub(r"^(?:\$HOME|\$\{HOME\})/", "~/", path)
    return re.sub(r"^(?:.*(?:\.\.|…)/)?(?:\./)*", "", path).replace("/./", "/").rstrip("/")


def read_path(text: str) -> Reference | None:
    subject = without_suffix(text)
    if not _PATH.fullmatch(subject) or re.search("//|/:", text) or _HOST.match(subject) or _PRODUCTS.fullmatch(subject):
        return None
    key = tail_of(subject)
    if " " in key and not _has_spaced_name(key):
        return None
    if wildcard := _WILDCARD.search(key):
        folder = key[: wildcard.start() + 1].rpartition("/")[0]
        return Reference(subject, folder, True, is_whole=False) if "/" in folder.lstrip("~/") else None
    extension = found[1] if (found := _EXTENSION.search(key)) else ""
    *folders, name = key.split("/")
    is_file = extension in EXTENSIONS or (any(folders) and 0 < len(extension) <= 5)
    alternatives = any(folder.rpartition(".")[2] in EXTENSIONS for folder in folders if "." in folder[1:])
    if alternatives or re.search(r"\.\.|…|,|^~[^/]|\w\(", key) or key.count("(") != key.count(")"):
        return None
    if not re.search(r"[^\W\d]", name) or not (is_file or "/" in subject or _BARE.fullmatch(name)):
        return None
    return Reference(subject, key, True, is_file)


def read_symbol(text: str) -> Reference | None:
    """A symbol, if the text cannot be an ordinary word: `a_b`, `aB`, `a()`, `a/2`, `A.b` or `a::b`."""
    if not (match := _SYMBOL.fullmatch(text)):
        return None
    name, call = match["name"], match["call"] or ""
    *owners, member = re.split(r"\W+", name)
    owner = owners[-1] if owners and owners[-1][0].isupper() else ""
    if not (call or owner or "::" in name or _COMPOUND.search(member)):
        return None
    if call.startswith("/") and member[0].isupper():
        return None
    if _WILDCARD.search(name) or _PRODUCTS.fullmatch(name) or _looks_like_a_credential(name):
        return None
    # Arguments may hold anything, a password too.
    subject = text[: match.start("call")] + "()" if call.startswith("(") else text.rstrip(";:")
    return Reference(subject, f"{owner} {member}".lstrip(), False)


def read_named(text: str) -> Reference | None:
    """The symbol at the end of `tests/a.py::test_b` or `a.py:do_thing()`."""
    match = _NAMED.fullmatch(text)
    return read_symbol(match[1]) if match and read_path(text) else None


def read_span(text: str) -> Reference | None:
    """What a whole code span refers to."""
    if (plain := _PLAIN.fullmatch(text)) and not _UNUSUAL.search(text):
        if plain["extension"] in EXTENSIONS:
            return Reference(plain["path"], plain["path"], True, True)
        if plain["name"]:
            return Reference(text, plain["name"], False)
    return (read_path(text) if "/" in text or "." in text or text.endswith("file") else None) or read_symbol(text)


@reading
def candidates(document: Document) -> set[Reference]:
    """A quick guess at a document's references. It includes all that `mentions` would find, and perhaps more."""
    text = document.text
    pieces = _TIGHT_SPAN.split(text)
    found = set(map(_span, pieces[1::2]))
    rest = " ".join(pieces[::2])
    if None in found:  # `--config=etc/app.toml` is no path, and has one in it
        rest = " ".join([rest, *(span for span in pieces[1::2] if not _span(span))])
    if "`" in rest:
        found.update(_span(span.strip()) for span in _BETWEEN_BACKTICKS.findall(text))
    found.update(map(read_named, _BETWEEN_BACKTICKS.findall(text) if _NAMING.search(text) else ()))
    found.update(_word(word) for _, word in _file_words(rest))
    return set(filter(None, found))


@reading
def mentions(document: Document) -> list[Mention]:
    """The references in code spans, then those in prose. Frontmatter, code blocks and comments are skipped."""
    return list(_mentions(document))


def _mentions(document: Document) -> Iterator[Mention]:
    spans_on: dict[int, list[str]] = {}
    in_spans = set()
    for text, line in document.markup.code:
        if len(text) <= _MAX_LENGTH and (reference := _span(text)):
            in_spans.add((line, reference.subject))
            yield from (Mention(each, line, True, text) for each in (reference, read_named(text)) if each)
        spans_on.setdefault(line, []).append(text)
    linked = {link.target for link in document.markup.links if link.is_wiki or _SIBLING.fullmatch(link.target)}
    prose, position, line = document.prose, 0, document.body_line
    for end, word in _file_words(prose):
        position, line = end, line + prose.count("\n", position, end)
        if (line, word.rpartition("`")[2]) in in_spans:
            continue
        if (reference := _word(word)) and reference.subject not in linked:  # those are for the rule on links
            spans = [span for span in spans_on.get(line, [])[:50] if reference.subject in span]
            if not any(map(_span, spans)):
                yield Mention(reference, line, bool(spans), reference.subject)


_span = cache(read_span)


def _has_spaced_name(key: str) -> bool:
    """`docs/Getting Started.md` is one path. `bin/run data/a.csv` is a command, and so is `./build a.c`."""
    first, _, rest = key.partition("/")
    is_command = " " in first or re.search(r"\.\w+ | [-./~<$]", rest)
    return bool(not is_command and _EXTENSION.search(rest) and re.search(r"(?:^|/)[A-Z][^/]* | [A-Z]", rest))


def _looks_like_a_credential(name: str) -> bool:
    """A name is made of words. A key has a long run that keeps changing between digits, capitals and small letters."""
    for run in re.findall(r"[A-Za-z0-9]{8,}", name):
        pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", run)
        numbers, is_long = sum(piece.isdigit() for piece in pieces), len(run) >= 16
        is_choppy = len(pieces) >= 4 and len(run) < (3.6 if is_long else 3) * len(pieces)
        if (is_choppy and (numbers or is_long)) or (is_long and numbers > 1):
            return True
    return len(name) >= 20 and bool(re.search(r"[A-Z0-9]{20}|\d{8}|(?i:[a-f\d]{20})", name) or find_secrets(name))


def _file_words(text: str) -> Iterator[tuple[int, str]]:
    """Each word that ends in a file extension, with the offset of its end."""
    for match in _FILE_ENDING.finditer(text):
        end = match.end()
        yield end, text[max(0, end - _MAX_LENGTH) : end].rpartition(" ")[2]


@cache
def _word(word: str) -> Reference | None:
    """The path at the end of a word, without the brackets and emphasis around it."""
    path = _NOT_OF_A_PATH.split(word)[-1]
    for opening, closing in ("()", "[]", "<>"):
        if path.count(opening) > path.count(closing):
            path = path.rpartition(opening)[2] if not path.startswith(opening) else path[1:]
    reference = read_path(path)
    return reference if reference and (reference.is_file or not reference.is_whole) else None
