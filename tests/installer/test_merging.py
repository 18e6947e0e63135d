"""Whatever a user's file holds, merging keeps it, merging again changes nothing, and removal undoes it."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from installer import merging, sections
from installer.merging import Hook, SettingsEntries

PATH = Path("/home/me/file")
SCRIPT = Path("/home/me/it's/hook.sh")
WANTED = SettingsEntries(
    PATH, PATH.parent, tuple(Hook("Stop", SCRIPT, (word,)) for word in ("stop", "index-1")), ("Read(~/m/**)",)
)
SECTION = "## Memory system v2\n\n### Log\n"

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | st.text(st.characters(max_codepoint=0xDBFF)),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)
groups = st.lists(st.fixed_dictionaries({"hooks": st.lists(st.fixed_dictionaries({"command": st.text()}))}))
their_settings = st.fixed_dictionaries(
    {},
    optional={
        "anything": values,
        "hooks": st.fixed_dictionaries({}, optional={"Stop": groups, "Other": values}),
        "permissions": st.fixed_dictionaries({}, optional={"allow": st.lists(st.text()), "deny": values}),
    },
)
their_lines = st.lists(st.sampled_from(["", "# Mine", "### Log", "```", "é\u2028\x0c", "<!-- other:begin -->"]))


@given(their_settings, st.sampled_from([None, 4, "\t"]))
def test_settings(theirs, indent):
    text = json.dumps(theirs, indent=indent)
    merged, added = merging.merge_settings(WANTED, text, [])
    assert json.loads(merged.encode()).get("anything") == theirs.get("anything")
    assert merging.merge_settings(WANTED, merged, added) == (merged, added)
    assert merging.remove_settings(PATH, merged, added, text) == text
    changed = json.dumps(json.loads(merged) | {"later": 1})
    assert json.loads(merging.remove_settings(PATH, changed, added, text)) == theirs | {"later": 1}


@given(st.sampled_from(["", "\ufeff"]), their_lines, st.sampled_from(["\n", "\r\n", "\r"]))
def test_instructions(bom, lines, line_end):
    text = bom + line_end.join(lines)
    merged = sections.merge_section(PATH, text, SECTION)
    assert merged.startswith(text)
    assert sections.marked_section(PATH, merged) == SECTION
    assert sections.merge_section(PATH, merged, SECTION) == merged
    assert sections.remove_section(PATH, sections.merge_section(PATH, merged, "Upgraded.\n"), text) == text


def test_a_section_pasted_with_the_specs_own_headings_is_replaced_whole():
    pasted = "## Memory system v2\n### Schema\n## 2. Memory file schema\nFrontmatter.\n## 5. The log\nKeep `log.md`.\n"
    merged = sections.merge_section(PATH, f"{pasted}\n## Mine\n### Log\nOf my own.\n", SECTION)
    assert merged == f"{sections.BEGIN}\n{SECTION}{sections.END}\n\n## Mine\n### Log\nOf my own.\n"


def test_a_heading_in_a_code_block_is_no_section():
    example = "```\n## Memory system v2\n```\n"
    assert sections.merge_section(PATH, example, SECTION).startswith(example)


def test_the_users_own_lines_in_a_section_made_by_hand_stay_in_the_file():
    own = ["- Never save a client's name,\n  not even in part.\n", "1. Ask before a flush.\n\n", "Write in Dutch.\n\n"]
    pasted = (
        "## Memory system v2\n\n### Schema\n\n```yaml\nname: a\n\n- b\n```\n\n"
        f"- **`user`** — about them.\n{own[0]}- `updates: [A.md]` archives:\n  1. `mv A.md` away\n\n"
        f"### Write timing\n\nWait for a flush.\n\n- The user explicitly asks.\n{own[1]}{own[2]}"
        "### Log\n\nKeep `log.md`.\n"
    )
    merged = sections.merge_section(PATH, pasted, SECTION)
    assert merged == f"{sections.BEGIN}\n{SECTION}{sections.END}\n{''.join(own)}"
    assert sections.remove_section(PATH, merged, pasted) == pasted
    assert sorted(sections.remove_section(PATH, f"{merged}Later.\n", pasted).split()) == sorted(
        f"{pasted}Later.".split()
    )


@pytest.mark.parametrize(
    ("command", "mended"),
    [
        ("~/hook.sh stop", None),
        ('bash "$HOME/hook.sh" stop', None),
        ('nice "${HOME}"/hook.sh "stop"', None),
        ('"${HOOKS:-$HOME}/hook.sh" stop', None),
        ("~/hook.sh stop 2>>~/log", None),
        ("$HOME/hook.sh stop", "'/home/a b/hook.sh' stop"),
        ("'~/hook.sh' stop", "'/home/a b/hook.sh' stop"),
        ("~/hook.sh start", "'/home/a b/hook.sh' stop"),
        ("'/home/a b/hook.sh stop", "'/home/a b/hook.sh' stop"),
        ("/Users/me/hook.sh stop", "'/home/a b/hook.sh' stop"),
        ("A=1 /Users/me/hook.sh stop | tee /tmp/log", "A=1 '/home/a b/hook.sh' stop | tee /tmp/log"),
    ],
)
def test_a_respelt_hook_command_stays_if_it_works(command, mended):
    wanted = SettingsEntries(PATH, Path("/home/a b"), (Hook("Stop", Path("/home/a b/hook.sh"), ("stop",)),))
    text = json.dumps({"hooks": {"Stop": [{"hooks": [{"command": command}]}]}})
    merged = json.loads(merging.merge_settings(wanted, text, [])[0])
    assert merged["hooks"]["Stop"] == [{"hooks": [{"command": mended or command}]}]
