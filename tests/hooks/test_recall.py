"""Memories are pushed with a prompt and checked on a Read, and a deletion names those that it makes wrong."""

import json
import shutil
import sys
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.hooks.push import MAX_CHARACTERS, OPENING, worded
from memvet.search.lengths import units
from memvet.search.ranking import Hit
from tests.support.folders import contents, memory, write
from tests.support.machine import wait_for
from tests.support.processes import GIT_IDENTITY, git, run

TASK = "the checkout invoices have the wrong rounding"
LONG_TALK = "I was away for a week, and my colleague asked about this on Monday while we waited for the train. " * 6
EARLY = {"created": "2026-01-02", "modified": "2026-01-02T00:00:00Z"}
INVOICES = memory("Invoice rounding", "Checkout invoices are rounded half up, in `src/billing/round.py`.", **EARLY)


@pytest.fixture
def shop(harness):
    """A project with some code, and a memory about it."""
    write(harness.project, {"src/billing/round.py": "HALF = 0.5\n", "src/cart.py": "ITEMS = []\n"})
    git("add", "-A", cwd=harness.project)
    git("commit", "-qm", "Add billing", cwd=harness.project, date="2026-01-01")
    harness.own = harness.folder_of(harness.project)
    write(harness.own, {"invoices.md": INVOICES, "cart.md": memory("Cart", "See `src/cart.py`.", **EARLY)})
    yield harness
    assert harness.errors == []


def pushed(harness, prompt=TASK, session="one", **fields):
    return harness.context("UserPromptSubmit", session, prompt=prompt, **fields)


def after(harness, tool, **tool_input):
    return harness.context("PostToolUse", tool_name=tool, tool_input=tool_input)


def test_a_fitting_memory_is_pushed_once_until_a_compaction(shop):
    assert [pushed(shop, prompt) for prompt in ("thanks, go on", LONG_TALK, '" OR * \0 NEAR(')] == [""] * 3
    answer = json.loads(shop.hook("UserPromptSubmit", prompt=f"{LONG_TALK} {TASK}. {LONG_TALK}"))
    assert "systemMessage" not in answer
    opening, folder, line = answer["hookSpecificOutput"]["additionalContext"].splitlines()
    age = (date.today() - date(2026, 1, 2)).days
    assert (opening, folder) == (OPENING, f"In {shop.own}/:")
    assert line.startswith(f"- invoices.md:9 ({age:,} days old): ")
    assert "rounded half up" in line
    assert pushed(shop) == ""
    assert "invoices.md" in pushed(shop, session="two")
    shop.hook("SessionStart", source="compact")
    assert "invoices.md" in pushed(shop)


def test_only_live_memories_of_this_project_and_the_shared_ones_are_pushed(shop):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    blog = shop.repository("blog")
    fact = "Kiwi orchards need frost netting."
    write(shop.folder_of(blog), {"other.md": memory("Kiwi frost netting", fact)})
    write(shop.own, {"archive/old.md": memory("Kiwi frost netting", fact)})
    write(shop.home, {"private.md": memory("Kiwi frost netting", fact)})
    (shop.own / "link.md").symlink_to(shop.home / "private.md")
    shared = {"blogs.md": memory("Kiwi frost netting", fact, repository="blog")}
    write(shop.memory, shared | {"ours.md": memory("Kiwi frost netting", f"{fact} {token} \x1b[2J")})
    text = pushed(shop, "order frost netting for the kiwi orchards")
    assert [line.split(":")[0] for line in text.splitlines()[2:]] == ["- ours.md"]
    assert "blogs.md" not in pushed(shop, "kiwi frost netting", "two", cwd=shop.project.parent)
    assert token[:10] not in text
    assert "\x1b" not in text


def test_pushes_can_be_turned_off_and_an_opted_out_project_gets_nothing(shop):
    shop.configure(push_memories=False)
    assert pushed(shop) == ""
    write(shop.own, {"memvet.toml": "push_memories = true\n"})
    assert "invoices.md" in pushed(shop)
    shop.hook("SessionStart", "two")
    write(shop.project, {".claude/settings.json": '{"autoMemoryEnabled": false}'})
    shutil.rmtree(shop.project / "src")
    assert pushed(shop, session="two") == ""


def test_a_push_that_would_be_slow_is_left_out_and_prepared_for_later(shop):
    write(shop.own, {f"{number}.md": memory(f"Fact {number}") for number in range(200)})
    assert pushed(shop) == ""
    wait_for(lambda: "invoices.md" in pushed(shop), "the index to be built")


def test_a_push_gives_up_in_time(shop):
    code = """import sys, time
from memvet.hooks import main, push
push.fitting = lambda *_, **__: time.sleep(60)
main()"""
    places = (shop.home, shop.home / ".claude", shop.memory, shop.state, "userpromptsubmit")
    event = json.dumps({"session_id": "one", "cwd": str(shop.project), "prompt": TASK})
    done = run(sys.executable, "-c", code, *places, home=shop.home, stdin=event, timeout=30)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_rehearsal_pushes_and_writes_nothing(shop):
    before = contents(shop.home)
    assert "invoices.md" in pushed(shop, env={"MEMVET_CHECK": "1"})
    assert contents(shop.home) == before


texts = st.text(max_size=40) | st.builds(str.__mul__, st.sampled_from(["word ", "🚀", "名"]), st.integers(0, 400))


@given(st.lists(st.tuples(texts, texts, texts, st.lists(texts.filter(bool), max_size=2)), max_size=3))
def test_a_push_fits_and_never_drops_a_warning(found):
    today = date(2027, 1, 1)
    hits = [
        Hit("/memory", f"{number}{name}.md", "", description, "", today, False, 1, snippet, "")
        for number, (name, description, snippet, _) in enumerate(found)
    ]
    warnings = {(hit.folder, hit.path): each[-1] for hit, each in zip(hits, found, strict=True)}
    text, shown = worded(hits, warnings, today)
    assert units(text) <= MAX_CHARACTERS
    assert shown == hits[: len(shown)]
    assert text.count("\n  Warning: ") == sum(bool(warnings[hit.folder, hit.path]) for hit in shown)


def test_a_read_and_a_push_come_with_what_is_proven_until_it_is_back(shop):
    def read(name="invoices.md"):
        return after(shop, "Read", file_path=shop.own / name)

    git("rm", "-q", "src/billing/round.py", cwd=shop.project)
    git("commit", "-qm", "Drop rounding", cwd=shop.project)
    commit = git("rev-parse", "--short", "HEAD", cwd=shop.project)
    shop.hook("SessionStart")
    wait_for(read, "the background check")
    [line] = read().splitlines()
    assert "`src/billing/round.py`" in line
    assert commit in line
    assert read("cart.md") == ""
    assert pushed(shop) == ""  # it has just been read
    assert commit in pushed(shop, session="two")
    write(shop.project, {"src/billing/round.py": ""})
    assert read() == ""
    write(shop.own, {"memvet.toml": '[[retired]]\ntext = "half up"\nreplacement = "half even"\n'})
    wait_for(lambda: "half even" in read(), "the retired fact")


@pytest.mark.parametrize(
    ("command", "fate"),
    [
        ("find . -name round.py -delete", "is gone"),
        ("git mv src/billing src/money && git commit -qm Move", "was renamed to `src/money/round.py`"),
    ],
)
def test_the_agent_is_told_once_which_memories_mention_what_it_removed(shop, command, fate):
    write(shop.memory, {"vague.md": memory("Vague", "Every project has a `round.py`.")})
    (shop.project / "src/cart.py").unlink()
    shop.hook("SessionStart")
    assert after(shop, "Bash", command="ls") == ""
    assert run("sh", "-c", command, home=shop.home, cwd=shop.project, env=GIT_IDENTITY).returncode == 0
    _, line = after(shop, "Bash", command=command).splitlines()
    assert line == f"- {shop.own}/invoices.md:9 mentions `src/billing/round.py`, which {fate}."
    git("commit", "-qam", "Tidy", "--allow-empty", cwd=shop.project)
    assert after(shop, "Bash", command="git commit") == ""


def test_a_deletion_that_no_command_showed_is_told_with_the_next_prompt(shop):
    shop.hook("SessionStart")
    git("rm", "-q", "--cached", "src/billing/round.py", cwd=shop.project)
    (shop.project / "src/cart.py").unlink()
    [line] = pushed(shop, "go on").splitlines()[1:]
    assert "cart.md" in line
