"""All the install rules at once, on homes built by hand and by the installer."""

import json
import os
import shlex
import shutil
import sys

import pytest

from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.target import Options, Target
from memvet.host import Host
from memvet.host.places import Where
from tests.support import by_hand
from tests.support.folders import contents, write
from tests.support.processes import memvet

RULES = {rule.id: rule for rule in load_rules("install") if "install" in rule.marks and "live" not in rule.marks}
HOOK = ".claude/hooks/memory-flush-prompt.sh"


class CountingHost(Host):
    calls = 0

    def call(self, question, /, *args, **kwargs):
        """Like a remote host, it gets and gives only what JSON can carry."""
        self.calls += 1
        return json.loads(json.dumps(question(*json.loads(json.dumps(args)), **kwargs)))


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Stand-ins for the account's schedulers and client, which note that they were asked. Returns that file."""
    asked = tmp_path / "asked"
    for name in ("systemctl", "crontab", "launchctl", "loginctl", "claude"):
        write(tmp_path / "bin", {name: f"#!/bin/sh\necho {name} >> {shlex.quote(str(asked))}\nexit 1\n"})
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    return asked


pytestmark = pytest.mark.usefixtures("programs")


def verify(home, host=None):
    target = Target(Options(Where(home=str(home))), host or CountingHost())
    results = {id: evaluate(rule, target) for id, rule in RULES.items()}
    assert [result.reason for result in results.values() if result.status in ("crashed", "could-not-check")] == []
    return results


def findings(results, *, spec_only=False):
    return [
        f"{finding.rule} {finding.path} {finding.message}"
        for id, result in results.items()
        for finding in result.findings
        if finding.fails and not (spec_only and "client" in RULES[id].marks)
    ]


def install(home, *options):
    done = memvet("install", f"--python={sys.executable}", *options, home=home)
    assert done.returncode == 0, done.stderr


def register(home, event, command):
    path = home / ".claude/settings.json"
    settings = json.loads(path.read_text())
    settings["hooks"][event] = [{"hooks": [{"type": "command", "command": command}]}]
    path.write_text(json.dumps(settings))


def test_a_home_built_to_the_letter_meets_the_spec_and_fails_the_client(home):
    by_hand.build(home)
    results = verify(home)
    failed = {id for id, result in results.items() if result.status == "failed"}
    assert failed == {"index-loads", "flush-delivered", "write-hook", "allow-rules"}
    unverified = {id for id, result in results.items() if result.status == "not-verified" and RULES[id].spec}
    assert unverified == {"runner-starts", "timer-live", "timer-lingering"}


def test_every_install_rule_belongs_to_the_spec_or_to_the_client():
    assert [id for id, rule in RULES.items() if bool(rule.spec) == ("client" in rule.marks)] == []


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("plain", ["--scheduler=none", "--no-seed-memories", "--no-permissions"]),
        ("Zoë O'Neil.50% (a&b) [x]", ["--scheduler=systemd", "--agent=claude,codex"]),
        ('say "$HOME" *\\', ["--scheduler=launchd"]),
    ],
)
def test_an_install_passes_and_checking_it_changes_nothing(tmp_path, name, options):
    home = tmp_path / name
    home.mkdir()
    install(home, *options)
    before = contents(home)
    results = verify(home)
    assert findings(results) == []
    assert {results[id].status for id in ("hooks-run", "runner-starts", "one-memory-folder")} == {"passed"}
    assert contents(home) == before


def test_a_runner_written_by_hand_is_not_started(home):
    by_hand.build(home)
    before = contents(home)
    verify(home)
    assert contents(home) == before


def test_each_step_of_the_specs_verification_is_shown_with_its_real_output(home, monkeypatch):
    by_hand.build(home)
    monkeypatch.setenv("HOME", str(home))
    steps = {step.title.split(".")[0]: step for result in verify(home).values() for step in result.evidence}
    assert sorted(steps) == ["1", "2", "3", "4", "5", "5b", "6", "7"]
    assert steps["1"].output.count("~/.claude/") == 6
    assert steps["2"].output.startswith("[memory flush — pre-compact]")
    assert [steps[number].output.split("\n")[-1] for number in ("3", "4", "5b", "6")] == ["OK", "OK", "5", "OK"]
    assert "is-enabled memory-lint.timer" in steps["7"].command
    assert steps["7"].status == 1  # the stand-in's


def test_a_long_listing_is_cut_and_costs_no_more_round_trips(home):
    folder = by_hand.build(home)
    few, many = CountingHost(), CountingHost()
    verify(home, few)
    write(folder, {f"{number}.md": "" for number in range(100)})
    (listing,) = verify(home, many)["memory-folder"].evidence
    assert listing.output.split("\n")[-2:] == ["(82 more lines)", "OK"]
    assert many.calls == few.calls


@pytest.mark.parametrize(
    "missing",
    [
        ".claude",
        ".claude/projects",
        ".claude/skills",
        ".claude/hooks",
        HOOK,
        ".claude/settings.json",
        ".claude/CLAUDE.md",
    ],
)
def test_what_is_missing_is_one_finding(home, missing):
    install(home, "--scheduler=systemd")
    shutil.move(home / missing, home / "elsewhere")
    assert len(found := findings(verify(home))) == 1, found


def test_settings_that_the_client_drops_are_one_finding(home):
    by_hand.build(home)
    write(home, {".claude/settings.json": '{"hooks": {},}'})
    assert findings(verify(home)) == [
        "settings-valid ~/.claude/settings.json is ignored by the client: it has a trailing comma"
    ]


@pytest.mark.parametrize(
    "command",
    [
        "touch ~/ran",
        f"touch ~/ran; ~/{HOOK} precompact",
        f"~/{HOOK} precompact && touch ~/ran",
        f"~/{HOOK} precompact\ntouch ~/ran",
        f"~/{HOOK}\nanother-tool",
        f'~/{HOOK} "$(touch ~/ran)"',
        f"~/{HOOK} precompact #\nanother-tool",
        f"another-tool ~/{HOOK} precompact",
    ],
)
def test_other_tools_hooks_are_never_run(home, tmp_path, command):
    by_hand.build(home)
    write(tmp_path, {"bin/another-tool": "#!/bin/sh\ntouch ~/ran\n"})
    (tmp_path / "bin/another-tool").chmod(0o755)
    register(home, "PreCompact", command)
    verify(home)
    assert not (home / "ran").exists()


def test_a_missing_program_is_named(home, tmp_path, monkeypatch):
    by_hand.build(home)
    for name in ("bash", "grep", "find"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert [finding.subject for finding in verify(home)["prerequisites"].findings] == ["sed"]


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give a file to any group")
def test_a_group_may_write_only_when_it_is_the_owners_alone(home):
    by_hand.build(home)
    for name in (".claude/CLAUDE.md", ".claude/settings.json", HOOK):
        (home / name).chmod(0o775)
    os.chown(home / ".claude/settings.json", -1, 54321)
    assert [(finding.path, finding.message) for finding in verify(home)["file-modes"].findings] == [
        (f"~/{HOOK}", "has mode 775, so its group can change it"),
        ("~/.claude/settings.json", "has mode 775, so the group 54321 can change it"),
    ]


def test_an_unquoted_path_with_a_space_is_found(tmp_path):
    home = tmp_path / "my home"
    by_hand.build(home)
    register(home, "PreCompact", f"{home / HOOK} precompact")
    assert findings(verify(home), spec_only=True) == [
        "hooks-registered ~/.claude/settings.json has a PreCompact command that misses the hook script"
    ]


def test_a_hook_that_hangs_is_a_finding(home, monkeypatch):
    by_hand.build(home)
    (home / HOOK).write_text("#!/bin/sh\nsleep 600\n")
    monkeypatch.setattr("memvet.clients.commands.TIMEOUT", 0.5)
    (finding,) = verify(home)["hooks-run"].findings
    assert "no answer within 0.5 seconds" in finding.message


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give a file away")
def test_another_accounts_scripts_are_not_run(home):
    by_hand.build(home)
    (home / HOOK).write_text("#!/bin/sh\ntouch ~/ran\n")
    os.chown(home / HOOK, 54321, -1)
    assert "belongs to another account" in verify(home)["hooks-run"].reason
    assert not (home / "ran").exists()


@pytest.mark.parametrize(("scheduler", "rule"), [("systemd", "timer-live"), ("cron", "cron-live")])
def test_the_callers_scheduler_is_not_asked_about_another_home(home, programs, scheduler, rule):
    by_hand.build(home)
    write(home, {".claude/memvet/install.json": json.dumps({"scheduler": scheduler})})
    assert verify(home)[rule].status == "not-verified"
    assert programs.read_text() == "claude\n"


def test_a_timer_of_the_accounts_real_home_proves_nothing_for_this_one(home, tmp_path, monkeypatch):
    by_hand.build(home)
    monkeypatch.setenv("HOME", str(home))
    answer = "LoadState=loaded\nActiveState=active\nSubState=waiting\nFragmentPath=/elsewhere/memory-lint.timer"
    (tmp_path / "bin/systemctl").write_text(f"#!/bin/sh\necho '{answer}'\n")
    assert verify(home)["timer-live"].status == "not-verified"


def test_with_a_dot_in_the_home_the_dev_folder_has_a_memory_of_its_own(tmp_path):
    home = tmp_path / "first.last"
    folder = by_hand.build(home)
    clients = "".join(character if character.isalnum() else "-" for character in folder.parent.name)
    write(home / ".claude/projects" / clients / "memory", {"a.md": "A fact."})
    results = verify(home)
    assert [len(results[id].findings) for id in ("split-memory", "stranded-memory", "unadopted-memory")] == [0, 0, 0]


@pytest.mark.parametrize("transfer", [shutil.move, lambda old, new: shutil.copytree(old, new, symlinks=True)])
def test_a_home_that_is_elsewhere_now_is_one_finding_until_it_is_installed_again(tmp_path, transfer):
    old, new = tmp_path / "old", tmp_path / "new"
    old.mkdir()
    install(old, "--scheduler=systemd", "--agent=claude,codex")
    transfer(old, new)
    assert [finding.split()[0] for finding in findings(verify(new))] == ["home-moved"]
    install(new)
    assert findings(verify(new)) == []


def test_commands_on_a_copied_home_leave_the_original_alone(home, tmp_path):
    install(home, "--scheduler=none")
    shutil.copytree(home, copy := tmp_path / "copy")
    before = contents(home)
    assert memvet("search", "elixir", f"--home={copy}", home=tmp_path).returncode == 0
    assert contents(home) == before
    assert (copy / ".cache/memvet").is_dir()


def test_auto_memory_that_the_shell_turns_off_is_noted_for_its_own_home_alone(home, tmp_path, monkeypatch):
    install(home, "--scheduler=none")
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1")
    for callers_home, notes in ((home, 1), (tmp_path, 0)):
        monkeypatch.setenv("HOME", str(callers_home))
        assert len(verify(home)["auto-memory-off"].findings) == notes


def test_rules_that_anybody_can_write_are_reported_and_never_run(home):
    by_hand.build(home)
    write(home, {".claude/memvet/rules/test_mine.py": f"open({str(home / 'ran')!r}, 'w')"})
    (home / ".claude/memvet/rules").chmod(0o777)
    assert "everybody can change it" in memvet("verify", "--select=file-modes", home=home).stdout
    assert "Anybody can write" in memvet("lint", home=home).stderr
    assert not (home / "ran").exists()
