"""A `memvet` from pipx or uv is one copy, and the hooks run another. The second is only pretended here."""

import json
import os
import sys

import pytest

from memvet import __version__
from tests.support.folders import write
from tests.support.installs import after, install, record_of, uninstall
from tests.support.processes import memvet


def link_as_pipx_does(home):
    write(home, {"tool/memvet": "#!/bin/sh\n"})
    (command := home / ".local/bin/memvet").parent.mkdir(parents=True, exist_ok=True)
    command.unlink(missing_ok=True)
    command.symlink_to(home / "tool/memvet")
    return command


def pretend_an_environment(home, **record):
    (python := home / ".local/share/memvet/env/bin/python").parent.mkdir(parents=True, exist_ok=True)
    python.write_text('#!/bin/sh\necho "the installed copy: $*"\n')
    python.chmod(0o755)
    write(home, {".claude/memvet/install.json": json.dumps(record_of(home) | {"python": str(python), **record})})


def test_the_first_install_says_how_to_upgrade_and_remove_the_hooks_and_names_the_short_command(home):
    on_path = {"PATH": f"{link_as_pipx_does(home).parent}:{os.environ['PATH']}"}
    said = install(home, env=on_path)
    for words in ("run `memvet install` again", "~/.claude/memvet/memvet uninstall", "To check it: memvet verify"):
        assert words in said
    assert "pipx" not in install(home, env=on_path)
    assert "To check it: ~/work/memvet/memvet" in install(home, f"--claude-dir={home}/work", env=on_path)


def test_a_launcher_that_a_tool_has_replaced_is_not_called_edited(home):
    install(home)
    command = link_as_pipx_does(home)
    said = uninstall(home)
    assert ("your edits" in said, command.is_file()) == (False, True)


@pytest.mark.parametrize(
    ("version", "words"),
    [
        ("0.0.9", "Next: Run `memvet install`, to upgrade"),
        ("10.0.0", "Next: Upgrade this command"),
        (__version__, "the hooks run another build"),
    ],
)
def test_status_tells_when_the_two_differ(home, version, words):
    install(home)
    pretend_an_environment(home, version=version)
    assert words in memvet("status", home=home).stdout


def test_search_is_handed_to_the_copy_that_can_match_by_meaning(home):
    def search(**record):
        pretend_an_environment(home, **record)
        return after("import sys; sys.modules['onnxruntime'] = None", "search", "lodash", home=home).stdout

    install(home)
    assert "feedback_low_dependency" in search(semantic=False)
    assert search(semantic=True) == "the installed copy: -I -m memvet search lodash\n"
    assert "feedback_low_dependency" in search(semantic=True, version="0.0.9")
    assert "feedback_low_dependency" in search(semantic=True, version=__version__, python=sys.executable)
