"""Lists, words, globs and atomic writes each have one implementation, so all their users agree."""

import re
import subprocess
import sys
from datetime import date

import pytest

from memvet.atomic import replacing
from memvet.edit.listing import inserted
from memvet.edit.naming import unused
from memvet.engine.catalogue import module_at
from memvet.memory.blocks import blocks
from memvet.memory.document import Document
from memvet.memory.log import log_entries
from memvet.memory.markup import starts_item
from memvet.memory.similarity import near_duplicates
from memvet.memory.words import words
from memvet.probe.cited import PATH_WILDCARDS, glob_expression
from memvet.references.extract import mentions
from memvet.references.wording import says_it_is_gone, speaks_of_removal
from memvet.resources import resource
from tests.support.linting import documents_of

every_marker = pytest.mark.parametrize("marker", ["-", "*", "+", "•", "1.", "1)"])
THAI = "ระบบฐานข้อมูลของเราใช้โพสต์เกรสและต้องสำรองข้อมูลทุกคืนก่อนเที่ยงคืนเพื่อป้องกันข้อมูลสูญหายเมื่อเครื่องแม่ข่ายล่ม"
OTHER_THAI = "ผู้ใช้ต้องการคำตอบที่สั้นและตรงประเด็นโดยไม่ต้องสรุปซ้ำในตอนท้ายเพราะเขาอ่านความแตกต่างของโค้ดได้เอง"


def document(text):
    return Document.from_text("a.md", text)


@every_marker
def test_references_see_every_kind_of_list_item(marker):
    listed = document(f"Files deleted:\n{marker} `src/a.py`\n")
    assert says_it_is_gone(listed, mentions(listed)[0])
    apart = document(f"{marker} We removed the cache\n{marker} `src/a.py` starts the server\n")
    assert not says_it_is_gone(apart, mentions(apart)[0])
    assert not speaks_of_removal(apart, 2)


@every_marker
def test_open_items_see_every_kind_of_list_item(marker):
    open_items = module_at(resource("checks") / "memory/test_time.py").open_items
    assert list(open_items(document(f"{marker} Due: 2026-01-05\n"))) == [(1, date(2026, 1, 5), True)]
    assert not list(open_items(document(f"## Next steps\n{marker} Done: ship by 2026-01-05\n")))


@every_marker
def test_editors_see_every_kind_of_list_item(marker):
    assert starts_item(f"  {marker} x")
    index = document(f"{marker} [A](a.md)\n\nClosing words.\n")
    assert inserted(index, "user", ["- [B](b.md)"], False) == f"{marker} [A](a.md)\n- [B](b.md)\n\nClosing words.\n"
    assert list(log_entries(f"## 2026-01-05\n\n{marker} added\n   a.md\n")) == [("2026-01-05", "added a.md")]


@pytest.mark.parametrize(
    ("text", "markers"),
    [
        ("- a\n\t- b\n\t\t- c\n\t- d\n", ["- ", "\t- ", "\t\t- ", "\t- "]),
        ("It began in\n2024. Then it grew.\n", ["", ""]),
        ("* * *\n```\n- code\n```\n> - quoted\n", [""] * 5),
        ("<details>\n- a\n</details>\n", ["", "- ", ""]),
        ("text\r- a\n", [""]),
        ("• é\n  • b\n", ["• ", "  • "]),
    ],
)
def test_list_structure_is_the_parsers(text, markers):
    parsed = document(text)
    assert [parsed.marker(number + 1) for number in range(len(parsed.lines))] == markers
    assert sum(block.kind == "item" for block in blocks(parsed)) == sum(map(bool, markers))


def test_thai_duplicates_are_found():
    texts = [THAI, OTHER_THAI, THAI.replace("ทุกคืน", "ทุกวัน"), "พอร์ตคือ 443", "พอร์ตคือ 80"]
    assert [found[:2] for found in near_duplicates(documents_of(texts), 0.6)] == [(2, 0)]


def test_words_do_not_depend_on_where_a_run_starts():
    assert set(words("数据库")) < set(words("的数据库"))
    assert words("Café, C++") == ["cafe", "cplusplus"]


@pytest.mark.parametrize(
    ("glob", "braces", "path"),
    [("**/a?.py", False, "x/y/ab.py"), (r"\*.py", True, "*.py"), ("*.{a,b}", True, "x.b"), ("{a,b}", False, "{a,b}")],
)
def test_globs(glob, braces, path):
    assert re.fullmatch(glob_expression(glob, PATH_WILDCARDS, braces), path)


def test_a_number_goes_before_any_extension():
    assert [unused(name, {name}) for name in ("a.md", "a.png")] == ["a_2.md", "a_2.png"]


def test_a_failed_replacement_keeps_the_file_and_leaves_no_draft(tmp_path):
    target = tmp_path / "state.json"
    target.write_text("old")

    def write_half():
        with replacing(target) as draft, open(draft, "w") as file:
            file.write("ha")
            raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        write_half()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"state.json": "old"}


def test_loading_the_rules_loads_no_writer():
    code = "import sys; from memvet.engine.catalogue import load_rules; load_rules('memory'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {f"memvet.edit.{name}" for name in ("plan", "transaction", "adding", "listing")} & set(loaded)
