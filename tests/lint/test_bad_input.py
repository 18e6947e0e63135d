"""A hostile or broken file costs one finding and little else."""

import errno
import json
import os
import sys

import pytest

from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate_all
from memvet.engine.target import Options, Target
from memvet.host.places import Where
from tests.support.folders import TODAY, harness_folder, index, memory, write
from tests.support.linting import TOKEN
from tests.support.processes import memvet, run

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}x]\n" for n in range(1, 12))


def lint_within_a_gibibyte(home):
    command = f'ulimit -v 1048576; exec "$0" -m memvet lint --format=json --today={TODAY}'
    done = run("sh", "-c", command, sys.executable, home=home, timeout=120)
    assert done.returncode == 1, done.stdout + done.stderr
    return json.loads(done.stdout)["findings"]


def test_each_file_past_a_limit_is_one_finding_and_the_rest_is_linted(home):
    folder = harness_folder(home)
    bad = {
        "bomb.md": f"---\nname: x\n{BOMB}---\n",
        "deep.md": "---\nname: " + "[" * 30_000 + "]" * 30_000 + "\n---\n",
        "wide.md": "---\n" + "".join(f"key{n}: x\n" for n in range(9_000)) + "---\n",
        "sparse.md": "",
    }
    write(folder, {**bad, "stale.md": memory("stale", type="project", event_date="2026-01-01")})
    write(folder, {"MEMORY.md": index(reference=[*bad, "fifo.md", "loop.md", "zero.md"], project=["stale.md"])})
    os.truncate(folder / "sparse.md", 8 * 2**30)
    os.mkfifo(folder / "fifo.md")
    (folder / "loop.md").symlink_to("loop.md")
    (folder / "zero.md").symlink_to("/dev/zero")
    (folder / os.fsdecode(b"\xff.md")).write_text(memory("odd"))

    paths = [finding["path"] for finding in lint_within_a_gibibyte(home) if finding["severity"] != "note"]

    assert sorted(paths) == sorted([*bad, "stale.md", "fifo.md", "loop.md", "zero.md", r"\xff.md"])


@pytest.mark.parametrize(
    "unit",
    [
        'pwd="a ',
        "pwd:a,",
        "a\n",
        "Due: 2027-01-01\n",
        "[",
        "`a",
        "> ",
        "a.",
        "](",
        "[[",
        "token:",
        "- ",
        "a/",
        "<!--",
        "://a:",
        "eyJ",
        " ",
        "[[a]] ",
    ],
)
def test_a_file_of_one_awkward_piece_does_not_stall_a_reader(home, unit):
    """Anything quadratic in these would take hours, and run into the timeout."""
    folder, text = harness_folder(home), unit * (1_000_000 // len(unit))
    write(folder, {"a.md": memory("a", f"2027-01-01 yesterday {text}", "project"), "MEMORY.md": f"- x.md {text}"})
    assert "index-overflow" in {finding["rule"] for finding in lint_within_a_gibibyte(home)}


@pytest.mark.parametrize("closed", ["", "topic"])
def test_a_folder_that_may_not_be_read_is_not_taken_for_absent(home, monkeypatch, closed):
    """macOS denies folders in this way, to root as well and whatever their mode."""
    folder, scandir = harness_folder(home), os.scandir
    write(folder, {"a.md": memory("a", "[[b]]"), "topic/b.md": memory("b")})
    write(folder, {"MEMORY.md": index(reference=["a.md", "topic/b.md"])})

    def denying(path):
        if path == str(folder / closed):
            raise PermissionError(errno.EPERM, "Operation not permitted")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", denying)
    rules = [rule for rule in load_rules("memory") if rule.id in ("orphan", "broken-link", "unreadable-file")]
    results = evaluate_all(rules, Target(Options(Where(str(home)))))
    assert {(result.status, "cannot be read" in result.reason) for result in results} == {("could-not-check", True)}
    assert [finding.path for result in results for finding in result.findings] == [closed] * bool(closed)


@pytest.mark.parametrize("format", ["text", "md", "html", "json", "junit", "sarif"])
def test_no_format_repeats_a_secret_or_a_control_character(home, format):
    password = "k8Vq2_mZx9Lw4"
    body = f"See [[{TOKEN}]] and `src/{TOKEN}.py`. The password: `{password}`, also in [[{password}]]. [[a\x1b[2Jb]]"
    files = {
        "a.md": memory("a", body, description=f"Key: {TOKEN}", created=TOKEN),
        "b.md": memory("b", description=f"The db password: {password}"),
        f"{TOKEN}.md": memory("named"),
        "\x1b]0;title\x07\n.md": memory("escape"),
        "MEMORY.md": f"- [A](a.md) — `{TOKEN}`\n- [B](b.md) — `{password}`\n",
        "log.md": f"## {TOKEN}\n- {TOKEN}\n",
    }
    write(harness_folder(home), files)

    done = memvet("lint", f"--format={format}", home=home)

    assert done.returncode == 1, done.stderr
    assert "GitHub token" in done.stdout
    for leak in (TOKEN[4:].lower(), password.lower(), "\x1b", "\x07"):
        assert leak not in (done.stdout + done.stderr).lower()
