"""What holds for any text that a reader is given."""

import random
from xml.etree.ElementTree import Element, fromstring, tostring

import pyromark
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from checks.memory.test_frontmatter import is_plainly_valid, violations
from memvet.display import displayable
from memvet.memory.document import DATE_KEYS, Document, Memory
from memvet.memory.frontmatter import quoted
from memvet.memory.index import measure_load
from memvet.memory.schemas import schema, validator
from memvet.memory.similarity import near_duplicates, similarity, word_pairs
from memvet.report.templates import md_code, md_fenced, md_text
from memvet.secrets import redact
from tests.support.linting import TOKEN, documents_of

PIECES = [*"\n\n\n :#-[]{}`*&!|>'\"\t\r,?%@\\<()aé😀\x85\u2028", "---\n", "name: ", "type: ", "metadata:\n  ", "```\n"]
PIECES += ["updates: ", "created: ", "[[a]]", "<!--", "-->", "2027-02-30", "\udce9", "\0"]
MESSY = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
ONE_LINE = st.text(st.characters(exclude_categories=["Cs"]), max_size=30) | MESSY.filter(lambda t: "\udce9" not in t)


@given(MESSY, MESSY)
def test_any_file_is_read_and_every_line_number_is_in_it(front, body):
    memory = Memory.from_text("a.md", f"---\n{front}\n---\n{body}")
    places = [*memory.front.faults, *violations(memory), *memory.front.fields.values(), *memory.markup.links]
    assert all(1 <= place.line <= len(memory.lines) for place in [*places, *memory.markup.code])
    assert memory.prose.count("\n") == memory.body.count("\n")
    assert measure_load(memory).lines <= len(memory.lines)


@given(MESSY.map(lambda text: text.replace("\r", "")))
def test_crlf_and_a_bom_change_nothing(body):
    text = f"---\nname: a\n---\n{body}"
    clean, saved = Document.from_text("a.md", text), Document.from_text("a.md", "\ufeff" + text.replace("\n", "\r\n"))
    assert (saved.front, saved.markup, measure_load(saved)) == (clean.front, clean.markup, measure_load(clean))


@given(ONE_LINE)
def test_quoted_text_reads_back_the_same_here_and_in_any_yaml_reader(text):
    line = f"description: {quoted(text)}"
    assert yaml.safe_load(line) == {"description": text}
    assert Document.from_text("a.md", f"---\n{line}\n---\n").front.fields["description"].value == text


@given(st.lists(st.sampled_from([*":#`*!@'\"[]{}%, ", "word", ": ", " #"]), min_size=1, max_size=8).map("".join))
def test_a_suggested_repair_leaves_no_fault(value):
    front = Document.from_text("a.md", f"---\nname: a\ndescription: {value}\ntype: user\n---\n").front
    assert front.fields["type"].value == "user"
    for fault in front.faults:
        if fault.quoted_line:
            assert yaml.safe_load(fault.quoted_line) == {"description": value.strip()}


@given(MESSY, MESSY)
def test_a_token_never_survives_redaction(before, after):
    assert TOKEN[4:] not in redact(before + TOKEN + after)


@given(MESSY | st.text())
def test_displayable_text_is_one_line_that_xml_can_hold(text):
    shown = displayable(text)
    assert len(shown.splitlines()) <= 1
    assert fromstring(tostring(Element("a", b=shown), encoding="utf-8")).get("b") == shown


@given(MESSY.map(displayable))
def test_text_stays_text_in_markdown(text):
    page = f"- a {md_text(text)} b {md_code('c' + text)} d\n\n{md_fenced(text)}\n"
    events = list(pyromark.events(page, options=pyromark.Options.ENABLE_TABLES))
    starts = [event["Start"] for event in events if "Start" in event]
    assert starts == [{"List": None}, "Item", {"CodeBlock": {"Fenced": ""}}]
    assert not any("InlineHtml" in event for event in events)


@pytest.mark.parametrize("seed", range(5))
def test_the_sketch_finds_what_comparing_all_pairs_finds(seed):
    rng = random.Random(seed)
    texts = [" ".join(f"w{rng.randrange(300)}" for _ in range(rng.randint(10, 200))) for _ in range(100)]
    texts += [" ".join(word if rng.random() > 0.08 else "x" for word in text.split()) for text in texts[:40]]
    pairs = [word_pairs(text) for text in texts]
    expected = {(j, i) for j in range(len(texts)) for i in range(j) if similarity(pairs[i], pairs[j]) >= 0.6}
    assert len(expected) > 20
    assert {(later, earlier) for later, earlier, _ in near_duplicates(documents_of(texts), 0.6)} == expected


def test_near_duplicates_are_found_in_text_without_spaces():
    texts = [
        "部署之前必须先在预发布集群上通过全部冒烟测试",
        "部署之前必须先在预发布集群上通过所有冒烟测试",
        "数据库每天凌晨三点自动备份到对象存储",
    ]
    assert [(later, earlier) for later, earlier, _ in near_duplicates(documents_of(texts), 0.6)] == [(1, 0)]


@given(st.sampled_from(list(schema("frontmatter")["$defs"]["keys"]["properties"])), ONE_LINE | st.just("user"))
def test_a_value_that_is_plainly_valid_passes_the_schema(key, text):
    memory = Memory.from_text("a.md", f"---\n{key}: {quoted(text)}\n---\n")
    if key not in DATE_KEYS and is_plainly_valid(key, memory):
        validator("frontmatter").validate({"name": "a", "description": "b", "type": "user", key: memory.value(key)})
