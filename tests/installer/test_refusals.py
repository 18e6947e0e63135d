import os
import shutil

import pytest

from tests.support.folders import contents, memory_dir_of, write
from tests.support.installs import after, install, refusal
from tests.support.processes import memvet


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("settings.json", '{\n  // mine\n  "a": 1\n}', "settings.json:2:3: this is not valid JSON"),
        ("settings.json", '{"a": 1,}', "no trailing commas"),
        ("settings.json", "[]", "the top level must be an object"),
        ("settings.json", '{"a": NaN}', "NaN is not a number"),
        ("settings.json", '{"env": {}, "env": {}}', "'env' appears twice"),
        ("settings.json", '{"hooks": {"Stop": {}}}', "hooks.Stop must be a list"),
        ("settings.json", '{"hooks": {"Stop": [{"command": "x"}]}}', "hooks.Stop[0].hooks must be a list"),
        ("settings.json", '{"permissions": {"allow": "Bash"}}', "permissions.allow must be a list"),
        ("settings.json", "{}".encode("utf-16"), "settings.json:1: this is not UTF-8"),
        ("CLAUDE.md", "one\ncafé".encode("latin-1"), "CLAUDE.md:2: this is not UTF-8"),
        ("CLAUDE.md", "Mine".encode("utf-16-le"), "CLAUDE.md:1: this is not UTF-8"),
        ("CLAUDE.md", "Mine\n<!-- memvet:begin -->\nMine too\n", "CLAUDE.md:2: memvet's section needs"),
        ("CLAUDE.md/file", "", "CLAUDE.md: this is not a regular file"),
        ("skills", "", "skills: this is not a folder"),
        ("memvet/install.json", '{"format": 2}', "Upgrade memvet"),
    ],
)
def test_a_file_that_cannot_be_merged(home, name, content, message):
    write(home / ".claude", {name: content})
    assert message in refusal(home)


@pytest.mark.parametrize("name", [".claude", ".claude/settings.json", ".claude/hooks", ".local"])
def test_something_read_only(home, name):
    write(home, {".claude/settings.json": "{}", ".claude/hooks/other": "", ".local/other": ""})
    (home / name).chmod(0o555)
    assert f"{home / name}: this is read-only" in refusal(home)


def test_a_missing_tool(home, tmp_path):
    for tool in ("bash", "grep", "find"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    assert "needs sed on PATH" in refusal(home, env={"PATH": str(tmp_path)})


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--home=absent", "no such home"),
        ("--dev-dir=two\nlines", "cannot name this path"),
        ("--python=absent", "cannot import memvet"),
        ("--agent=codex", "choose claude or claude,codex"),
        ("--scheduler=cron", "is not this account's home"),
    ],
)
def test_an_option_that_cannot_be_met(home, option, message):
    assert message in refusal(home, option)


def test_the_client_folder_of_another_home(home, tmp_path):
    (other := tmp_path / "other").mkdir()
    install(other)
    assert f"for the home {other}" in refusal(home, f"--claude-dir={other}/.claude")


def test_root_in_another_users_home(home):
    if os.geteuid() == 0:
        os.chown(home, 4242, 4242)
    done = after("import os; os.geteuid = lambda: 0", "install", home=home)
    assert (done.returncode, contents(home)) == (2, {})
    assert "Run as that user" in done.stderr


@pytest.mark.parametrize("module", ["venv", "ensurepip"])
def test_a_python_that_cannot_make_an_environment(home, module):
    done = after(f"import sys; sys.modules[{module!r}] = None", "install", home=home, env={"PATH": os.defpath})
    assert (done.returncode, contents(home)) == (2, {})
    assert f"has no {module} module" in done.stderr
    assert "python3-venv" in done.stderr


def test_a_symlink_loop(home):
    memory_dir_of(home).mkdir(parents=True)
    (home / ".claude/CLAUDE.md").symlink_to("CLAUDE.md")
    assert "leads back to itself" in refusal(home)


def test_help_is_a_command_and_a_misspelt_one_gets_a_guess(home):
    assert memvet("help", "uninstall", home=home).stdout.startswith("usage: memvet uninstall")
    done = memvet("lnit", home=home)
    assert (done.returncode, "Did you mean `memvet lint`?" in done.stderr) == (2, True)
