"""memvet's own environment, made with the real pip from each way in which memvet can arrive."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.components import missing
from tests.support.folders import contents, memory_dir_of, write
from tests.support.installs import after, files_of
from tests.support.processes import ROOT, clean_env, git, run

pytestmark = pytest.mark.integration
INSTALL = ("install", "--scheduler=none")


@pytest.fixture
def _pip_compiles_nothing(monkeypatch):
    """That is half the time of an install, and most of those modules are never imported."""
    monkeypatch.setenv("PIP_COMPILE", "0")


def succeed(*command, home, **settings):
    done = run(*command, home=home, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def tool(name):
    path = Path(sys.executable).with_name(name)
    return path if path.exists() else missing(f"{name} is not installed; it comes with memvet[dev]")


@pytest.fixture
def clone(tmp_path):
    """A repository with the work tree as it is now, committed or not."""
    for name in git("ls-files", "-co", "--exclude-standard", "-z", cwd=ROOT).strip("\0").split("\0"):
        if (ROOT / name).is_file():
            (tmp_path / "clone" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tmp_path / "clone" / name)
    for command in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        git(*command, cwd=tmp_path / "clone")
    return tmp_path / "clone"


def assert_harness_works(home):
    claude = home / ".claude"
    succeed(home / ".local/bin/memvet", "verify", home=home)
    assert succeed(claude / "hooks/memory-flush-prompt.sh", "precompact", home=home).startswith("[memory flush")
    assert "feedback_low_dependency" in succeed(claude / "memvet/memvet-agent", "search", "lodash", home=home)
    succeed("env", "-i", "PATH=/usr/bin:/bin", claude / "skills/memory-lint/run.sh", home=home)
    assert list(memory_dir_of(home).glob("lint-reports/*.md"))


def test_the_script_makes_upgrades_and_removes_an_environment_that_outlives_the_clone(tmp_path, clone, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)  # pip asks any rustc for its version, and rustup then writes to the home
    (home := tmp_path / "J. O'Néil 50%").mkdir()
    script = (os.path.realpath(sys.executable), clone / "installer/install.py", "--scheduler=none")
    data = home / ".local/share/memvet"
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(home), "PIP_CONFIG_FILE": os.devnull}

    failed = run(*script, home=home, env=offline)
    assert (failed.returncode, contents(home)) == (2, {})
    assert "PIP_FIND_LINKS" in failed.stderr

    with subprocess.Popen(script, env=clean_env(home), stderr=subprocess.PIPE, start_new_session=True) as doomed:
        while doomed.poll() is None and not list(data.glob("env-*/bin/python")):
            with pytest.raises(subprocess.TimeoutExpired):
                doomed.wait(0.1)
        os.killpg(doomed.pid, signal.SIGKILL)
    assert "## 5. Summary" in succeed(*script, home=home)

    before = contents(home)
    succeed(*script, home=home, env=offline)
    assert "cannot upgrade itself" in succeed(home / ".local/bin/memvet", "install", home=home, env=offline)
    assert contents(home) == before

    for name in ("memvet/errors.py", "installer/payload/sections/claude.md", "installer/payload/scripts/run.sh"):
        (clone / name).write_text((clone / name).read_text() + "# Upgraded\n")
    assert run(*script, home=home, env=offline).returncode == 2
    assert contents(home) == before
    succeed(*script, home=home)
    (module,) = data.glob("env-*/lib/*/site-packages/memvet/errors.py")
    for path in (module, home / ".claude/CLAUDE.md", home / ".claude/skills/memory-lint/run.sh"):
        assert "# Upgraded" in path.read_text()

    shutil.rmtree(clone)
    assert_harness_works(home)
    succeed(home / ".local/bin/memvet", "uninstall", home=home)
    assert files_of(home) == {}


@pytest.mark.usefixtures("_pip_compiles_nothing")
@pytest.mark.parametrize(("client", "form"), [("pip", "wheel"), ("pipx", "git"), ("uv", "wheel"), ("uv", "git")])
def test_a_harness_outlives_the_environment_that_installed_it(home, tmp_path, clone, client, form):
    (scratch := tmp_path / "throw-away").mkdir()
    env = {"UV_CACHE_DIR": str(scratch / "uv"), "PIPX_HOME": str(scratch / "pipx"), "PIP_NO_CACHE_DIR": "1"}
    source = f"git+{clone.as_uri()}"
    if form == "wheel":
        succeed(tool("uv"), "build", f"--python={sys.executable}", f"--out-dir={scratch}", clone, home=home, env=env)
        (source,) = scratch.glob("*.whl")  # built from the sdist, so that is tried too

    if client == "pip":
        succeed(sys.executable, "-m", "venv", scratch / "venv", home=home)
        succeed(scratch / "venv/bin/python", "-m", "pip", "install", source, home=home, env=env)
        memvet = [scratch / "venv/bin/memvet"]
    elif client == "pipx":
        memvet = [tool("pipx"), "run", f"--spec={source}", "memvet"]
    else:
        memvet = [tool("uvx"), f"--python={sys.executable}", f"--from={source}", "memvet"]
    succeed(*memvet, *INSTALL, home=home, env=env)
    succeed(*memvet, "lint", home=home, env=env)
    assert "build  " not in succeed(sys.executable, clone / "installer/install.py", "--dry-run", home=home)

    shutil.rmtree(scratch)
    shutil.rmtree(clone)
    assert_harness_works(home)


def test_uv_fills_the_environment_of_a_python_that_comes_without_pip(home):
    path = {"PATH": f"{tool('uv').parent}:{os.defpath}"}
    done = after("import sys; sys.modules['ensurepip'] = None", *INSTALL, home=home, env=path)
    assert done.returncode == 0, done.stderr
    assert not (home / ".local/share/memvet/env/bin/pip").exists()
    assert succeed(sys.executable, "-m", "memvet", "status", home=home).count("Version") == 0
    assert "lodash" in succeed(home / ".local/bin/memvet", "search", "lodash", home=home)


@pytest.mark.usefixtures("_pip_compiles_nothing")
def test_the_launcher_mends_an_install_whose_python_is_gone(home, tmp_path, clone):
    write(tmp_path, {"python": f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'})
    (tmp_path / "python").chmod(0o755)
    (tools := tmp_path / "tools").mkdir()
    (tools / "python3").symlink_to(os.path.realpath(sys.executable))
    launcher, data = home / ".claude/memvet/memvet", home / ".local/share/memvet"
    path = {"PATH": f"{tools}:{os.defpath}"}
    succeed(sys.executable, clone / "installer/install.py", f"--python={tmp_path}/python", INSTALL[1], home=home)

    def mend():
        done = run(home / ".local/bin/memvet", "status", home=home)
        assert (done.returncode, f"{launcher} install" in done.stderr) == (2, True)
        succeed(launcher, "install", home=home, env=path)
        assert_harness_works(home)

    (tmp_path / "python").unlink()
    mend()
    shutil.rmtree(data)
    mend()

    shutil.rmtree(clone)  # the broken environment now holds the only installer
    (data / "env/bin/python").unlink()
    (data / "env/bin/python").symlink_to(tmp_path / "upgraded-away")
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(home), "PIP_CONFIG_FILE": os.devnull}
    assert run(launcher, "install", home=home, env=path | offline).returncode == 2
    mend()
    assert len(list(data.glob("env-*"))) == 1

    shutil.rmtree(data)
    done = run(launcher, "install", home=home, env=path)
    assert (done.returncode, "Download memvet again" in done.stderr) == (2, True)


def test_search_by_meaning_gets_the_python_that_onnxruntime_has_a_build_for(home, tmp_path):
    write(tmp_path, {"bin/python3.14": '#!/bin/sh\n[ "$2" = -c ] || { echo "asked for $3" >&2; exit 1; }\n'})
    (tmp_path / "bin/python3.14").chmod(0o755)
    done = run(sys.executable, "-m", "memvet", *INSTALL, "--semantic", home=home, env={"PATH": f"{tmp_path}/bin:/bin"})
    assert (done.returncode, "asked for venv" in done.stderr, contents(home)) == (2, True, {})
