"""What counts as a reference."""

import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.memory.document import Document
from memvet.references.extract import candidates, mentions, read_path, read_span, read_symbol


def subjects(text):
    return [mention.reference.subject for mention in mentions(Document.from_text("a.md", text))]


@pytest.mark.parametrize(
    ("written", "subject", "key"),
    [
        ("src/a.py", "src/a.py", "src/a.py"),
        ("src/a.py:12-20", "src/a.py", "src/a.py"),
        ("src/a.py:12:5", "src/a.py", "src/a.py"),
        ("src/a.py#L3", "src/a.py", "src/a.py"),
        ("tests/a.py::Suite::test_b", "tests/a.py", "tests/a.py"),
        ("../../src/a.py", "../../src/a.py", "src/a.py"),
        ("src/.../deep/A.kt", "src/.../deep/A.kt", "deep/A.kt"),
        ("$HOME/bin/go.sh", "$HOME/bin/go.sh", "~/bin/go.sh"),
        ("app/(shop)/[id]/page.tsx", "app/(shop)/[id]/page.tsx", "app/(shop)/[id]/page.tsx"),
        ("docs/Getting Started.md", "docs/Getting Started.md", "docs/Getting Started.md"),
        ("docs/café.md", "docs/café.md", "docs/café.md"),
        ("docs/🔄plan.md", "docs/🔄plan.md", "docs/🔄plan.md"),
        ("docs/old/*.md", "docs/old/*.md", "docs/old"),
        ("Shop.Cart.total/2", "Shop.Cart.total/2", "Cart total"),
        ("valid?/1", "valid?/1", "valid"),
        ("connect(password='hunter2')", "connect()", "connect"),
        ("Cart#total", "Cart#total", "Cart total"),
        ("cart::total", "cart::total", "total"),
        ("skip_upload:", "skip_upload", "skip_upload"),
        ("MAX_RETRIES", "MAX_RETRIES", "MAX_RETRIES"),
    ],
)
def test_a_reference(written, subject, key):
    assert read_span(written)[:2] == (subject, key)


@pytest.mark.parametrize(
    "written",
    [
        "https://example.com/a/b.js",
        "github.com/owner/name/main.go",
        "git@example.com:owner/name.git",
        "@scope/pkg",
        "/users/:id",
        "src/*.py",
        "path/to/file.py",
        "<name>/a.py",
        "a.ts/b.ts",
        "Next.js",
        "1/2",
        "word",
        "user.name",
        "make test",
        "k9Xq2Lm7Pz4Rt8Vw",
        "key_3f9a1c7e5b2d8f4a6c0e",
        "AKIA" + "QWERTYUIOPASDFGH",
    ],
)
def test_not_a_reference(written):
    assert subjects(f"See `{written}` there.") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Run `python bin/run.py --config=etc/app.toml`.", ["bin/run.py", "etc/app.toml"]),
        ("It is in src/a.py:3 (see **lib/b.rb**).", ["src/a.py", "lib/b.rb"]),
        ("`src/a.py:do_it()` and `b.py::main`", ["src/a.py", "do_it()", "b.py"]),
        ("代码在src/a.py里", ["src/a.py"]),
        ("Read and/or write, e.g. twice.", []),
        ("```\nsrc/a.py\n`src/b.py`\n```\n\n<!-- `src/c.py` -->", []),
        ("[Another memory](other.md) and [code](src/a.py)", ["src/a.py"]),
        ("[The setup](docs/setup.md) and [an old one](archive/old.md)", ["docs/setup.md"]),
        ("`a wrapped\nspan` and `do_it()`", ["do_it()"]),
    ],
)
def test_in_running_text(text, expected):
    assert subjects(text) == expected
    assert set(expected) <= {reference.subject for reference in candidates(Document.from_text("a.md", text))}


@given(st.from_regex(r"[abAx_/.1-]{1,12}(\.py|\(\))?", fullmatch=True))
def test_the_quick_reading_of_a_span_agrees_with_the_slow_one(text):
    assert read_span(text) == (read_path(text) or read_symbol(text))


@given(st.lists(st.sampled_from([*"`/.~*()[]:{ \né", "a", "py", "B_c", "..", "\n\n", "```"]), max_size=30).map("".join))
def test_any_text_gives_subjects_that_are_on_its_lines(text):
    document = Document.from_text("a.md", text)
    candidates(document)
    for mention in mentions(document):
        assert mention.reference.key
        assert 1 <= mention.line <= len(document.lines)


@pytest.mark.parametrize("alphabet", [string.ascii_letters + string.digits, string.hexdigits[:16]])
@pytest.mark.parametrize("prefix", ["", "key_"])
def test_a_random_key_is_never_a_symbol(alphabet, prefix):
    chance = random.Random(0)
    keys = (prefix + "".join(chance.choices(alphabet, k=32)) for _ in range(500))
    assert [key for key in keys if read_span(key)] == []
