"""An old Python, Windows, and what macOS does to folders. The last two are simulated."""

import errno
import os
import sys
import unicodedata
from functools import partial
from pathlib import Path

import pytest

from memvet.probe.adoption import account
from memvet.probe.projects import client_slug, folders_with_slug, has_markdown
from tests.support.components import missing, old_python
from tests.support.folders import contents, write
from tests.support.installs import OPTIONS, SCRIPT
from tests.support.processes import ROOT, run

OLD = ["pretended", *(pytest.param(version, marks=pytest.mark.integration) for version in ("3.6", "3.9"))]


def pretending(change):
    return [sys.executable, "-c", f"import runpy, sys; {change}; runpy.run_path(sys.argv.pop(1), run_name='__main__')"]


@pytest.fixture(params=OLD)
def with_old_python(request, home, tmp_path):
    """Start the installer with an old Python, where it can find only what the test puts in path/ and brew/bin/."""
    python = pretending("sys.version_info = (3, 9)") if request.param == "pretended" else [old_python(request.param)]
    write(tmp_path, {f"path/{name}": "#!/bin/sh\nexit 127\n" for name in ("python3.19", "bash", "grep", "sed", "find")})
    for program in (tmp_path / "path").iterdir():
        program.chmod(0o755)
    (tmp_path / "brew/bin").mkdir(parents=True)
    variables = {"PATH": str(tmp_path / "path"), "HOMEBREW_PREFIX": str(tmp_path / "brew")}
    options = (*OPTIONS, "--dry-run", "--scheduler=none", f"--dev-dir={home}/my code")
    return lambda **more: run(*python, SCRIPT, *options, home=home, env=variables | more)


def test_with_no_newer_python_the_command_is_given(with_old_python, home):
    done = with_old_python()
    assert (done.returncode, contents(home)) == (2, {})
    assert f"install uv && python3 {SCRIPT} " in done.stderr
    assert done.stderr.endswith(f"'--dev-dir={home}/my code'\n")


@pytest.mark.parametrize("folder", ["path", "brew/bin"])
def test_a_newer_python_takes_over(with_old_python, tmp_path, folder):
    (tmp_path / folder / "python3.14").symlink_to(os.path.realpath(sys.executable))
    done = with_old_python()
    assert (done.returncode, "create  ~/my code/" in done.stdout) == (0, True), done.stderr


def test_uv_finds_a_python(with_old_python, tmp_path):
    if not (uv := Path(os.path.dirname(sys.executable), "uv")).exists():
        missing("uv is not installed; it comes with memvet[dev]")
    (tmp_path / "path/uv").symlink_to(uv)
    done = with_old_python(VIRTUAL_ENV=sys.prefix, UV_OFFLINE="1", UV_PYTHON_DOWNLOADS="never")
    assert (done.returncode, "create  ~/my code/" in done.stdout) == (0, True), done.stderr


@pytest.mark.parametrize("command", [[SCRIPT], [ROOT / "memvet/__main__.py", "install"]])
def test_native_windows_is_pointed_to_wsl(home, command):
    done = run(*pretending("sys.platform = 'win32'; sys.modules['fcntl'] = None"), *command, home=home)
    assert (done.returncode, len(done.stderr.splitlines()), "WSL" in done.stderr) == (2, 1, True)


def survey(home):
    return account(*(str(home / name) for name in ("", ".claude", "Development", "state", "shared")))


@pytest.mark.parametrize(("platform", "ending"), [("darwin", "-caf-"), ("linux", "-cafe-")])
def test_a_decomposed_name_has_the_slug_that_the_client_gives_it(home, monkeypatch, platform, ending):
    monkeypatch.setattr(sys, "platform", platform)
    root = home / unicodedata.normalize("NFD", "café")
    write(home, {root / ".git/HEAD": "", f".claude/projects/{client_slug(str(home))}{ending}/memory/a.md": "A fact."})
    found = survey(home)
    assert ([one.root for one in found["folders"]], found["left_behind"]) == ([str(root)], [])


@pytest.fixture
def deny(monkeypatch):
    """Make some calls fail at and below a folder, as macOS does whatever the mode bits say."""

    def denied(folder, name, real, path, *more, **options):
        if f"{path}/".startswith(f"{folder}/") and (name != "stat" or str(path) != str(folder)):
            raise PermissionError(errno.EPERM, "Operation not permitted")
        return real(path, *more, **options)

    def deny(folder, *names):
        for name in names:
            monkeypatch.setattr(os, name, partial(denied, folder, name, getattr(os, name)))

    return deny


@pytest.mark.parametrize("calls", [("listdir", "scandir"), ("listdir", "scandir", "stat")])
def test_a_project_in_a_denied_folder_has_not_moved(home, deny, calls):
    root = home / "Documents/my-shop"
    folder = home / f".claude/projects/{client_slug(str(root))}/memory"
    write(home, {root / "README.md": "", folder / "a.md": "A fact."})
    deny(home / "Documents", *calls)
    found = survey(home)
    assert ([(one.root, one.folder) for one in found["folders"]], found["left_behind"]) == (
        [(str(root), str(folder))],
        [],
    )
    assert list(folders_with_slug(client_slug(str(home / "gone")))) == []


def test_a_memory_folder_behind_a_denied_one_is_not_taken_for_absent(home, deny):
    write(home, {"slug/memory/a.md": "A fact."})
    deny(home / "slug", "listdir", "scandir", "stat")
    assert (has_markdown(str(home / "slug/memory")), has_markdown(str(home / "none"))) == (True, False)
