import json
import os
import shutil
import stat

import pytest

from tests.support import by_hand
from tests.support.folders import TODAY, contents, memory, memory_dir_of, write
from tests.support.installs import files_of, install, record_of, settings_of, uninstall
from tests.support.processes import memvet, run

THEIR_HOOK = {"matcher": "", "hooks": [{"type": "command", "command": "notify-send done"}]}
SETTINGS = {"model": "opus", "é": [1.5, None], "hooks": {"Stop": [THEIR_HOOK]}, "permissions": {"allow": ["Bash(ls)"]}}
STYLES = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "unfinished": str.rstrip,
}


def commands(home, event):
    return [handler["command"] for group in settings_of(home)["hooks"][event] for handler in group["hooks"]]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("style", STYLES)
def test_their_files_keep_content_and_style_and_come_back_exactly(home, style):
    folder = memory_dir_of(home)
    texts = {
        home / ".claude/settings.json": json.dumps(SETTINGS, indent="\t", ensure_ascii=False) + "\n",
        home / ".claude/CLAUDE.md": "# Mine\n\n## Style\n\nBe brief.\n",
        folder / "MEMORY.md": "# Index\n\n- [A](a.md) — mine\n",
        folder / "log.md": "# Memory log\n\n## 2026-01-01\n\n- added a.md — mine\n",
        folder / "a.md": memory("a"),
    }
    write(home, {path: STYLES[style](text) for path, text in texts.items()})
    before = files_of(home)
    install(home)

    merged = settings_of(home)
    assert list(merged)[:4] == list(SETTINGS)
    assert (merged["é"], merged["hooks"]["Stop"][0]) == (SETTINGS["é"], THEIR_HOOK)
    assert merged["permissions"]["allow"][0] == "Bash(ls)"
    assert '\t"é": [' in (home / ".claude/settings.json").read_text()
    for path, text in texts.items():
        now = path.read_bytes().decode()
        assert now.startswith(STYLES[style](text) if path.suffix == ".md" else STYLES[style]("{\n"))
        assert now.count("\r\n") == (now.count("\n") if style == "windows" else 0)
    assert record_of(home)["preexisting"] == ["a.md"]
    assert memvet("lint", f"--today={TODAY}", home=home).returncode == 0

    memories = {path: path.read_bytes() for path in folder.glob("*.md")}
    uninstall(home)
    assert files_of(home) == before
    assert {path: path.read_bytes() for path in folder.glob("*.md")} == memories


def test_modes_and_two_hops_of_symlinks_survive_and_backups_are_private(home):
    write(home, {"dotfiles/settings.json": "{}", "dotfiles/CLAUDE.md": "Mine.\n", ".claude/other": ""})
    for name in ("settings.json", "CLAUDE.md"):
        (home / "dotfiles" / name).chmod(0o640)
        (home / name).symlink_to(f"dotfiles/{name}")
        (home / ".claude" / name).symlink_to(f"../{name}")
    before = files_of(home)
    install(home)
    for name in ("settings.json", "CLAUDE.md"):
        assert (os.readlink(home / ".claude" / name), os.readlink(home / name)) == (f"../{name}", f"dotfiles/{name}")
        assert "memvet" in (home / "dotfiles" / name).read_text()
        assert stat.S_IMODE((home / "dotfiles" / name).stat().st_mode) == 0o640
    backups = contents(home / ".local/state/memvet/backups").values()
    assert sorted(backups) == [(stat.S_IFREG | 0o600, b"Mine.\n"), (stat.S_IFREG | 0o600, b"{}")]
    uninstall(home)
    assert files_of(home) == before


def test_uninstall_keeps_what_the_user_added_since(home):
    install(home, "--scheduler=systemd")
    settings = settings_of(home) | {"model": "opus"}
    settings["hooks"]["Stop"][0]["hooks"] += THEIR_HOOK["hooks"]
    instructions = (home / ".claude/CLAUDE.md").read_text()
    write(home / ".claude", {"settings.json": json.dumps(settings), "CLAUDE.md": f"Above.\n\n{instructions}\nBelow.\n"})
    before = contents(home)
    assert "delete  " in uninstall(home, "--dry-run")
    assert contents(home) == before
    uninstall(home)
    assert settings_of(home) == {"hooks": {"Stop": [THEIR_HOOK]}, "model": "opus"}
    assert (home / ".claude/CLAUDE.md").read_text() == "Above.\n\nBelow.\n"
    assert sorted(files_of(home)) == [".claude/CLAUDE.md", ".claude/settings.json"]
    assert "installed nothing" in uninstall(home)


@pytest.mark.parametrize("name", ["CLAUDE.md", "skills/memory-search/SKILL.md", "hooks/memory-flush-prompt.sh"])
def test_an_edited_file_of_ours_stays_unless_forced(home, name):
    install(home)
    edit(path := home / ".claude" / name, " the ", " THE ")
    edited = path.read_bytes()
    assert "your edits" in install(home)
    assert path.read_bytes() == edited
    install(home, "--force")
    assert b" THE " not in path.read_bytes()
    assert edited in [backup.read_bytes() for backup in (home / ".local/state/memvet/backups").iterdir()]
    path.write_bytes(edited)
    assert "your edits" in uninstall(home)
    assert path.read_bytes() == edited


def test_somebody_elses_file_under_one_of_our_names_stays(home):
    write(home, {".claude/skills/memory-wrap/SKILL.md": "Theirs.", ".local/bin/memvet": b"\x7fELF\xff"})
    before = files_of(home)
    assert "yours stays" in install(home)
    assert before.items() <= files_of(home).items()
    uninstall(home)
    assert files_of(home) == before


def test_a_rerun_repairs_a_missing_file_and_a_lost_mode(home):
    install(home)
    (home / ".claude/skills/memory-wrap/SKILL.md").unlink()
    (home / ".claude/hooks/memory-flush-prompt.sh").chmod(0o644)
    install(home)
    assert (home / ".claude/skills/memory-wrap/SKILL.md").exists()
    assert run(home / ".claude/hooks/memory-flush-prompt.sh", "precompact", home=home).returncode == 0


def test_a_harness_installed_by_hand_is_upgraded_in_place_and_restored(tmp_path):
    (home := tmp_path / "a b").mkdir()
    folder = by_hand.build(home)
    instructions = home / ".claude/CLAUDE.md"
    edit(instructions, "### Write timing", "### My own rule\n\nNo emoji.\n\n### Write timing")
    instructions.write_text(instructions.read_text() + "@other.md\n```\nmake\n```\n## Later\n\nStays.\n")
    before, memories = files_of(home), {path: path.read_bytes() for path in folder.glob("[fM]*.md")}
    assert "installed by hand" in install(home, "--scheduler=systemd")

    text = instructions.read_text()
    assert [text.count(part) for part in ("## Memory system v2", "### Log", "## YYYY", "<dev-slug>")] == [1, 1, 1, 0]
    assert text.endswith("-->\n### My own rule\n\nNo emoji.\n\n@other.md\n```\nmake\n```\n## Later\n\nStays.\n")
    assert [len(commands(home, event)) for event in settings_of(home)["hooks"]] == [1, 1, 1, 1, 7, 1, 1, 6]
    assert {path: path.read_bytes() for path in memories} == memories
    assert memvet("verify", f"--today={TODAY}", home=home).returncode == 0
    uninstall(home)
    assert files_of(home) == before


def test_hooks_registered_by_hand_are_quoted_but_a_pipeline_is_left_alone(tmp_path):
    (home := tmp_path / "a b").mkdir()
    script = f"{home}/.claude/hooks/memory-flush-prompt.sh"
    theirs = {"PreCompact": f"{script} precompact", "SessionEnd": f"'{script}' sessionend | logger"}
    hooks = {event: [{"hooks": [{"type": "command", "command": command}]}] for event, command in theirs.items()}
    write(home, {".claude/settings.json": json.dumps({"hooks": hooks})})
    install(home)
    assert commands(home, "PreCompact") == [f"'{script}' precompact"]
    assert commands(home, "SessionEnd") == [theirs["SessionEnd"]]


def test_their_memory_directory_becomes_the_memory_folder(home):
    write(home, {".claude/settings.json": '{"autoMemoryDirectory": "~/notes/"}'})
    install(home)
    assert (home / "notes/MEMORY.md").exists()
    assert "Read(~/notes/**)" in settings_of(home)["permissions"]["allow"]
    uninstall(home)
    assert settings_of(home) == {"autoMemoryDirectory": "~/notes/"}


@pytest.mark.parametrize("switch", [{"autoMemoryEnabled": False}, {"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}])
def test_auto_memory_that_is_off_stays_off_and_is_reported(home, switch):
    write(home, {".claude/settings.json": json.dumps(switch)})
    install(home)
    assert switch.items() <= settings_of(home).items()
    assert "Auto memory is off" in memvet("verify", "--format=md", home=home).stdout


def test_allow_rules_follow_the_choices_and_spare_the_users_own(home, tmp_path):
    install(home, "--no-permissions")
    assert "permissions" not in settings_of(home)
    theirs = f"Bash({home}/.claude/memvet/memvet-agent *)"
    write(home, {".claude/settings.json": json.dumps(settings_of(home) | {"permissions": {"allow": [theirs]}})})
    install(home, "--permissions")
    install(home, f"--memory-dir={tmp_path}/notes (*)")
    allowed = [rule for rule in settings_of(home)["permissions"]["allow"] if not rule.startswith("mcp__memvet__")]
    assert allowed == [theirs, rf"Read(/{tmp_path}/notes \(\\*\)/**)"]
    install(home, "--no-permissions")
    assert settings_of(home)["permissions"]["allow"] == [theirs]


def test_force_mends_our_hooks_and_spares_their_neighbours(home):
    install(home)
    settings, sound = settings_of(home), settings_of(home)["hooks"]
    settings["hooks"]["PostToolUse"][0]["matcher"] = "Bash"
    settings["hooks"]["PostToolUse"][0]["hooks"] += THEIR_HOOK["hooks"]
    settings["hooks"]["Stop"][0]["hooks"][0]["timeout"] = "5"
    settings["hooks"]["SessionStart"].append(THEIR_HOOK)
    write(home, {".claude/settings.json": json.dumps(settings)})
    install(home)
    assert settings_of(home) == settings
    install(home, "--force")
    assert settings_of(home)["hooks"] == sound | {
        "PostToolUse": [THEIR_HOOK | {"matcher": "Bash"}, *sound["PostToolUse"]],
        "SessionStart": [*sound["SessionStart"], THEIR_HOOK],
    }


def test_an_install_whose_record_was_lost_can_still_be_taken_out(home):
    write(home, {".claude/CLAUDE.md": "Mine.\n", ".claude/settings.json": json.dumps(SETTINGS)})
    install(home, "--scheduler=systemd")
    (home / ".claude/memvet/install.json").unlink()
    install(home, "--scheduler=systemd")
    uninstall(home)
    assert sorted(files_of(home)) == [".claude/CLAUDE.md", ".claude/settings.json"]
    assert (home / ".claude/CLAUDE.md").read_text() == "Mine.\n"
    assert settings_of(home) == SETTINGS


@pytest.mark.parametrize("has_own_record", [False, True])
def test_dotfiles_from_another_home_get_this_homes_paths_and_keep_their_edits(tmp_path, has_own_record):
    there, here, options = tmp_path / "there", tmp_path / "it's here", ("--agent=claude,codex", "--scheduler=systemd")
    there.mkdir(), here.mkdir()
    install(there, *options)
    edit(there / ".claude/CLAUDE.md", "### Log", "- No emoji.\n\n### Log")
    if has_own_record:
        install(here, *options)
    for name in (".claude", ".codex"):
        private = shutil.ignore_patterns("install.json", "projects")
        shutil.copytree(there / name, here / name, ignore=private, dirs_exist_ok=True)
    assert "another home's paths" in install(here, *options)
    assert [name for name, (_, data) in files_of(here).items() if f"{there}/" in str(data)] == []
    assert "- No emoji." in (here / ".claude/CLAUDE.md").read_text()
    assert memvet("verify", f"--today={TODAY}", home=here).returncode == 0
    before = contents(here)
    install(here, *options)
    assert contents(here) == before


def test_the_acks_of_install_findings_outlast_an_uninstall(home):
    install(home)
    write(home, {".claude/memvet/acks.jsonl": "{}\n"})
    for step in (uninstall, install):
        step(home)
        assert (home / ".claude/memvet/acks.jsonl").read_text() == "{}\n"
