"""Read the words around a reference for signs that its author knows it is gone, or that it was never meant to exist.

The word lists cover few languages, so they only ever lower a severity.
"""

import re
from functools import lru_cache
from itertools import takewhile

from memvet.memory.document import Document
from memvet.references.extract import MAX_LINE, Mention

_REACH = 100  # characters on either side, within the sentence
_LIST_REACH = 600
_BLOCK_LINES = 10  # on either side
_SENTENCE_END = re.compile(r"[.!?]\**\s|\n\s*(?:\n|[*|#]|--)|。")
_ITEMS_AHEAD = re.compile(r"(?:`[^`\s]++`\s*+(?:,|/|\+|and\b|or\b)\s*+(?:and |or )?)++(?=`$)")

_CODE_SPAN = re.compile(r"`[^`]*`")
_OTHER_CODE = re.compile(r"`[^`]*`|\S*[/_]\S*")
_GONE = re.compile(
    r"\b(?:remov(?:ed|al|ing)|delet(?:ed|ion|ing)|dropped|renamed|moved|replac(?:e[ds]|ing)|retire(?:d|ment)?"
    r"|former(?:ly)?|previously|no longer|used to|obsolete|eliminated|refactored|extracted from|was split"
    r"|(?<!-)split (?:into|from)|(?:does|did|do)(?: not|n['’]t) exist|never (?:have )?existed|no such|non-?existent"
    r"|to (?:delete|remove)(?=\W*(?:[:(]|$))|supersede[ds]|gone|reorgani[sz]ed|absent"
    r"|(?:merged|folded|inlined) into|was inlined|g[eo]t rid of|none of (?:which|them|these) exists?)\b"
    r"|~~|删|刪|移除|废弃|廢棄|退役|并入|改名|重命名|旧|削除|廃止|삭제|제거|폐기|xóa|xoá"
    r"|удал[её]н|переименован|видален|перейменован"
    r"|\b(?:eliminad|borrad|removid|renombrad|renomead|supprimé|renommé|entfernt|gelöscht|umbenannt|rimoss|verwijderd)",
    re.IGNORECASE,
)
_GONE_BEFORE = re.compile(
    r"\b(?:no|not|old(?: \w+){,2}|was|were|instead of|without|not re-?create|구"
    r"|(?<!n[o']t )(?<!never )(?:remove|delete))\W{0,6}$",
    re.IGNORECASE,
)
_GONE_AFTER = re.compile(r"[`*\s]*(?:(?:→|->|=>)\s*(?:`|[\w/-]+(?:\.\w|/))|[—–(-]\s*now\b|(?:is now|became) `|なし)")
# "Replaced by X" and "X no longer logs" tell of a removal, and that X is there.
_OUTCOME = re.compile(r"\b(?:by|to|into|with|in favou?r of)(?: the)?(?: new)?[ *`]+$", re.IGNORECASE)
_AT_WORK = re.compile(r"[`*]* no longer (?!exists|is\b|applies|lives)\w+s\b")
_OLD_COLUMN = re.compile(r"\W*(?:old|before|was|from|removed|deleted)\b", re.IGNORECASE)
_PLAINLY = re.compile(  # of the words with a NUL in the mention's place
    r"\b(?:removed|deleted|dropped|renamed|moved)(?: the)?(?: old)?[ `*]+\0"
    r"|\0[`*]*\s+(?:(?:was|is|has been)\s+(?:removed|deleted|dropped|renamed|moved|gone)|no longer exists)",
    re.IGNORECASE,
)
_HYPOTHETICAL = re.compile(
    r"\b(?:e\.g|for example|examples?(?=:)|such as|once built|would|(?:will|ll) (?:be|live|go|add|create|write|put)"
    r"|consider|recommend|temporar\w+|(?:to|should|must) (?:be )?(?:created?|add(?:ed)?)"
    r"|upstream|bundled|vendored|(?:(?:an)?other|separate|sibling) repo\w*)\b",
    re.IGNORECASE,
)
_PLAN = re.compile(  # these hold for a whole section too
    r"\b(?:planned|propos(?:ed|al)|todo|tbd|deferred|future|backlog|next steps|yet|not (?:created|built)|plan to)\b"
    r"|[#*]+ ?plans?\W*$",
    re.IGNORECASE,
)
_NEW_OR_FOREIGN = re.compile(r"`\s*(?:[—–(-]\s*new\b|in `[\w-]+/[\w-]+`)", re.IGNORECASE)
_TO_MAKE = re.compile(
    r"(?:\[ \]|\b(?:create|write|adds?|adding|like)(?: an?)?(?: new)?"
    r"|\b(?:promote|extract|move|relocate)[\w *]{,20} (?:in)?to)\W{1,6}$",
    re.IGNORECASE,
)


@lru_cache(maxsize=1)  # several questions are asked of each mention in turn
def sentence(document: Document, mention: Mention) -> tuple[str, str]:
    """The parts of the sentence before and after a mention. The sentence may be wrapped over neighbouring lines."""
    lines, at = document.lines, mention.line - 1
    before, _, after = lines[at][:MAX_LINE].partition(mention.written)
    if marker := document.marker(mention.line):
        before = f" {before.removeprefix(marker)}"
    elif mention.line > document.body_line and not lines[at - 1].startswith("#"):
        before = f"{lines[at - 1][-_LIST_REACH:]}\n{before}"
    if before.endswith("`"):  # "removed `a`, `b` and `c`" says of c what it says of a
        before = _ITEMS_AHEAD.sub("", before[-_LIST_REACH:])
    if mention.line < len(lines) and not document.marker(mention.line + 1):
        after = f"{after}\n{lines[at + 1][:_REACH]}"
    before = _SENTENCE_END.split(before[-_REACH:].replace("e.g.", "e.g"))[-1]
    return before, _SENTENCE_END.split(after[:_REACH])[0]


def paragraph(document: Document, line: int) -> list[str]:
    """The lines of the paragraph or list item that holds a line, as far as they are near it."""
    top, bottom = max(document.body_line, line - _BLOCK_LINES), min(len(document.lines), line + _BLOCK_LINES - 1)
    first = next((number for number in range(line, top, -1) if _starts_block(document, number)), top)
    last = next((number for number in range(line, bottom) if _starts_block(document, number + 1)), bottom)
    return document.lines[first - 1 : last]


def lines_above(document: Document, line: int) -> list[str]:
    """That line and the few before it, nearest first."""
    return document.lines[max(document.body_line, line - _BLOCK_LINES) - 1 : line][::-1]


def lead(above: list[str]) -> str:
    """What introduces a line: the nearest heading above it, or the nearest line that ends in a colon."""
    return next((line for line in above[1:] if line.startswith("#") or line.rstrip("* ").endswith(":")), "")


def says_it_is_gone(document: Document, mention: Mention) -> bool:
    before, after = sentence(document, mention)
    if _GONE_BEFORE.search(before) or _GONE_AFTER.match(after):
        return True
    words = _words("" if _OUTCOME.search(before) else before, "" if _AT_WORK.match(after) else after)
    return bool(_GONE.search(words))


def says_plainly_it_is_gone(document: Document, mention: Mention) -> bool:
    """True for "we removed X", but not for "we removed the cache from X"."""
    return bool(_PLAINLY.search("\0".join(sentence(document, mention))))


def is_listed_as_gone(document: Document, mention: Mention) -> bool:
    """Whether the mention starts an item under a heading like "Files deleted", or is in a table column like "Old"."""
    above = lines_above(document, mention.line)
    if rows := list(takewhile(lambda text: text.startswith("|"), above)):
        column = rows[0][:MAX_LINE].partition(mention.written)[0].count("|")
        return any(map(_OLD_COLUMN.match, rows[-1][:MAX_LINE].split("|")[column : column + 1]))
    marker = document.marker(mention.line)
    opens_an_item = marker and above[0][len(marker) : MAX_LINE].lstrip(" *`").startswith(mention.written)
    return bool(opens_an_item and _GONE.search(_CODE_SPAN.sub(" ", lead(above)[:MAX_LINE])))


@lru_cache(maxsize=1)  # a line may have thousands of mentions
def words_of_removal(document: Document, line: int) -> int:
    """Count words like "removed" in a line's paragraph, in what introduces it, and in the document's description."""
    around = (document.value("description"), lead(lines_above(document, line)), *paragraph(document, line))
    return len(_GONE.findall(_CODE_SPAN.sub(" ", " ".join(text[:MAX_LINE] for text in around))))


def says_it_may_not_exist(document: Document, mention: Mention) -> bool:
    """Whether the text presents the mention as a plan, an example, or a file of another project."""
    before, after = sentence(document, mention)
    words, heading = _words(before, after), lead(lines_above(document, mention.line))[:MAX_LINE]
    is_planned = _PLAN.search(f"{words} {heading}") or _TO_MAKE.search(before)
    return bool(is_planned or _HYPOTHETICAL.search(words) or _NEW_OR_FOREIGN.match(after))


def _starts_block(document: Document, number: int) -> bool:
    return document.lines[number - 1].lstrip()[:1] in ("", "|", "#") or bool(document.marker(number))


def _words(before: str, after: str) -> str:
    return _OTHER_CODE.sub(" ", f"{before.rstrip('`')} {after.lstrip('`')}")
