"""Which texts state a retired fact."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.memory.own_files import load_config
from memvet.memory.retired import Retired, retired_in
from tests.support.folders import write


@pytest.mark.parametrize(
    ("fact", "text", "line"),
    [
        (Retired("port 3000", "port 8080"), "First.\nIt listens on Port\n  `3000`.", 2),
        (Retired("port 3000", "port 8080"), "It listens on port 30001.", None),
        (Retired("port 3000", "port 8080"), "We went from port 3000 to port 8080.", None),
        (Retired("port 3000", "port 8080"), "Use port 8080.\nOr port 3000.", 2),
        (Retired("npm"), "Use pnpm.", None),
        (Retired("Python 3.1"), "Python 3.1.4 and Python 3.12", None),
        (Retired("Postgres 12", "Postgres"), "It runs on Postgres 12.", 1),
        (Retired("Postgres", "Postgres 16"), "It runs on Postgres 16.", None),
        (Retired("旧服务器"), "部署到旧服务器上", 1),
        (Retired("café"), "the cafe\u0301", 1),
    ],
)
def test_a_fact_is_found_as_whole_words_unless_the_line_tells_of_the_change(fact, text, line):
    assert retired_in(text, [fact]) == ([(line, fact)] if line else [])


@given(st.text().filter(str.strip))
def test_any_text_is_taken_literally(words):
    assert retired_in(f"§ {words} §", [Retired(words)])


def test_a_projects_retired_facts_add_to_the_shared_ones(tmp_path):
    write(tmp_path, {f"{name}/memvet.toml": f'[[retired]]\ntext = "{name}"' for name in ("shared", "own")})
    assert load_config([tmp_path / "shared", tmp_path / "own"]).retired == [Retired("shared"), Retired("own")]
