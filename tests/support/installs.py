"""Run the installer as a real process, with the tests' own interpreter in place of a new environment."""

import json
import sys

from tests.support.folders import TODAY, contents
from tests.support.processes import ROOT, memvet, run

SCRIPT = ROOT / "installer/install.py"
OPTIONS = (f"--python={sys.executable}", f"--today={TODAY}")


def attempt(home, *options, **settings):
    return memvet("install", *OPTIONS, "--scheduler=none", *options, home=home, **settings)


def install(home, *options, **settings):
    """The plan that a successful install printed."""
    done = attempt(home, *options, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


def uninstall(home, *options, **settings):
    done = memvet("uninstall", *options, home=home, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(home, *options, **settings):
    """The message of an install that must exit 2 and write nothing."""
    before = contents(home)
    done = attempt(home, *options, **settings)
    assert (done.returncode, contents(home)) == (2, before), done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


def after(preamble, *arguments, home, **settings):
    """Run memvet once some Python has changed its process, for what no option can arrange."""
    code = f"{preamble}\nfrom memvet.cli import main\nraise SystemExit(main())"
    return run(sys.executable, "-c", code, *arguments, home=home, **settings)


def settings_of(home):
    return json.loads((home / ".claude/settings.json").read_bytes())


def record_of(home):
    return json.loads((home / ".claude/memvet/install.json").read_bytes())


def files_of(home):
    """Every file and link outside memvet's state and the memory folder, which both outlast an uninstall."""
    kept = (".local/state/", ".claude/projects/")
    return {name: entry for name, entry in contents(home).items() if entry[1] is not None and not name.startswith(kept)}
