"""Read the words around a reference for signs that its writer knows it is gone, or that it was never meant to exist.

The word lists cover few languages, so they only ever lower a severity or hold back a rewrite.
"""

import re
from functools import lru_cache
from itertools import takewhile

from memvet.memory.document import Document
from memvet.references.extract import MAX_LINE, Mention

_REACH = 100  # characters of words on either side, within the sentence
_LIST_REACH = 600  # characters before it, with the code spans that are then left out
_BLOCK_LINES = 10  # on either side
_SENTENCE_END = re.compile(r"[.!?]\**\s|\n\s*(?:\n|[*|#]|--)|。")
_CODE = re.compile(r"`[^`]*`(?:, )?|(?<!\S)[^\s/_]*+[/_]\S*")
_GONE = re.compile(
    r"\b(?:remov(?:ed|al|ing)|delet(?:ed|ion|ing)|dropped|renamed|moved|replac(?:e[ds]|ing)|retire(?:d|ment)?|gone"
    r"|former(?:ly)?|previously|no longer|used to|obsolete|eliminated|refactored|extracted from|supersede[ds]|absent"
    r"|(?:split|merged|folded|inlined) into|(?:does|did|do)(?: not|n['’]t) exist)\b"
    r"|\b(?:never existed|g[eo]t rid of|not re-?create)\b|(?:\bto |^\W*|— )(?:delete|remove)\b"
    r"|~~|删|刪|移除|废弃|廢棄|退役|并入|改名|重命名|旧|削除|廃止|삭제|제거|폐기|xóa|xoá|удал[её]н|переименован|видален"
    r"|\b(?:eliminad|borrad|removid|renombrad|renomead|supprimé|renommé|entfernt|gelöscht|umbenannt|rimoss|verwijderd)"
)
_GONE_BEFORE = re.compile(r"\b(?:no|not|old(?: \w+){,2}|was|instead of|(?<!n[o']t )(?<!never )(?:remove|delete))\W*$")
_GONE_AFTER = re.compile(r"[`*\s]*(?:(?:→|->|=>)\s*(?:`|[\w/-]+(?:\.\w|/))|[—–(-]\s*now\b|(?:is now|became) `)")
_OUTCOME = re.compile(r"\b(?:by|to|into|with)(?: the)?(?: new)?[ *]+$")  # "replaced by X" says that X is there
_OLD_COLUMN = re.compile(r"\W*(?:old|before|was|from|removed|deleted)\b", re.IGNORECASE)
_NOT_HERE = re.compile(
    r"\b(?:e\.g|for example|such as|would|will|consider|create|add|plan(?:s|ned)?|propos(?:ed|al)|todo|deferred|yet"
    r"|if present|upstream|vendored|a separate|(?:(?:an)?other|sibling) (?:repo|project)\w*)\b|\[ \]"
)
# A sentence about a change, or about a record that is filed under the path, is true only with the old name.
_OLD_NAME = re.compile(r"\bfrom\W*(?:\w+\W+)?\0|\b(?:was|were|old|before|until|keys?|keyed|ids?|rows?|recorded)\b")


def says_it_is_gone(document: Document, mention: Mention) -> bool:
    """Whether its sentence says so, or the heading of its list ("Files deleted") or of its column ("Old")."""
    before, after = _sentence(document, mention)
    words = f"{'' if _OUTCOME.search(before) else before} {_words(after.lstrip('`'))}"
    if _GONE_BEFORE.search(before) or _GONE_AFTER.match(after) or _GONE.search(words):
        return True
    above = _lines_above(document, mention.line)
    if rows := list(takewhile(lambda text: text.startswith("|"), above)):
        column = rows[0].partition(mention.written)[0].count("|")
        return any(map(_OLD_COLUMN.match, rows[-1].split("|")[column : column + 1]))
    marker = document.marker(mention.line)
    opens_an_item = marker and above[0][len(marker) :].lstrip(" *`").startswith(mention.written)
    return bool(opens_an_item and _GONE.search(_lead(document, mention.line)))


@lru_cache(maxsize=1)  # a line may have thousands of mentions
def speaks_of_removal(document: Document, line: int) -> bool:
    """Whether a word like "removed" is in a line's paragraph or item, in what introduces it, or in the description."""
    top, bottom = max(document.body_line, line - _BLOCK_LINES), min(len(document.lines), line + _BLOCK_LINES - 1)
    first = next((number for number in range(line, top, -1) if _starts_block(document, number)), top)
    last = next((number for number in range(line, bottom) if _starts_block(document, number + 1)), bottom)
    around = (document.value("description"), _lead(document, line), *document.lines[first - 1 : last])
    return any(_GONE.search(_words(text[:MAX_LINE])) for text in around)


def says_it_may_not_exist(document: Document, mention: Mention) -> bool:
    """Whether the text presents the mention as a plan, an example, or a file of another project."""
    before, after = _sentence(document, mention)
    return bool(_NOT_HERE.search(f"{_lead(document, mention.line)} {before} {_words(after.lstrip('`'))}"))


def may_mean_the_old_name(document: Document, mention: Mention) -> bool:
    """Whether writing a renamed file's new path could make the sentence false."""
    before, after = _sentence(document, mention)
    return bool(says_it_is_gone(document, mention) or _OLD_NAME.search(f"{before}\0{_words(after.lstrip('`'))}"))


@lru_cache(maxsize=1)  # several questions are asked of each mention in turn
def _sentence(document: Document, mention: Mention) -> tuple[str, str]:
    """The words of the sentence before a mention, and the text after it. It may be wrapped over neighbouring lines."""
    lines, at = document.lines, mention.line - 1
    text = lines[at][:MAX_LINE]
    start = text.find(f"`{mention.written}`") + 1 or max(0, text.find(mention.written))
    before, after = text[:start], text[start + len(mention.written) :]
    if marker := document.marker(mention.line):
        before = before.removeprefix(marker)
    elif mention.line > document.body_line and not lines[at - 1].startswith("#"):
        before = f"{lines[at - 1][-_LIST_REACH:]}\n{before}"
    if mention.line < len(lines) and not document.marker(mention.line + 1):
        after = f"{after[:_REACH]}\n{lines[at + 1][:_REACH]}"
    words = _words(before.removesuffix("`")[-_LIST_REACH:])[-_REACH:].replace("e.g.", "e.g")
    return _SENTENCE_END.split(words)[-1], _SENTENCE_END.split(after[:_REACH])[0]


def _lines_above(document: Document, line: int) -> list[str]:
    """That line and the few before it, nearest first."""
    return [text[:MAX_LINE] for text in document.lines[max(document.body_line, line - _BLOCK_LINES) - 1 : line][::-1]]


@lru_cache(maxsize=1)
def _lead(document: Document, line: int) -> str:
    """The words that introduce a line: the nearest heading above it, or the nearest line that ends in a colon."""
    above = _lines_above(document, line)[1:]
    return _words(next((text for text in above if text.startswith("#") or text.rstrip("* ").endswith(":")), ""))


def _starts_block(document: Document, number: int) -> bool:
    return document.lines[number - 1].lstrip()[:1] in ("", "|", "#") or bool(document.marker(number))


def _words(text: str) -> str:
    return _CODE.sub("", text).lower()
