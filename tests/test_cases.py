"""Every rule has a case that breaks it and a near miss that passes, in tests/cases/<rule>/.

A case is a YAML file:

    base:      harness (the default), native, by-hand or installed
    project:   the name of a project in the dev folder, whose memory the folder is then taken for
    changed:   the value of --changed
    memories:  valid memories by file name, with the keys that differ and a `body`; the live ones get indexed
    files:     raw text by path, relative to the memory folder or to ~/
    shell:     commands to run in the home, with $MEMORY, $DEV and $PYTHON set
    status:    the rule's status, when the findings do not imply it
    findings:  each as "location severity [subject] message", with {slug} for the home's path as §1 spells it,
               and {client_slug} as the client does
"""

import os
import sys
from datetime import date
from pathlib import Path

import pytest
import yaml

from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.results import NOTHING_TO_EXAMINE
from memvet.engine.target import Options, Target
from memvet.probe.projects import Project, client_slug
from tests.support import by_hand
from tests.support.folders import TODAY, harness_folder, index, memory, memory_dir_of, write
from tests.support.processes import GIT_IDENTITY, memvet, run

CASES = Path(__file__).parent / "cases"
RULES = {rule.id: rule for rule in load_rules()}


def native_folder(home):
    (home / "Development").mkdir()
    write(memory_dir_of(home), {"MEMORY.md": ""})
    return memory_dir_of(home)


def installed_folder(home):
    done = memvet("install", f"--python={sys.executable}", "--scheduler=none", f"--today={TODAY}", home=home)
    assert done.returncode == 0, done.stderr
    return memory_dir_of(home)


BASES = {"harness": harness_folder, "native": native_folder, "by-hand": by_hand.build, "installed": installed_folder}


def lay_out(case, home):
    folder = BASES[case.get("base", "harness")](home)
    listed = {}
    for path, keys in case.get("memories", {}).items():
        keys = {"name": Path(path).stem, **(keys or {})}
        flow = {key: f"[{', '.join(value)}]" for key, value in keys.items() if isinstance(value, list)}
        write(folder, {path: memory(**keys | flow)})
        if not path.startswith("archive/"):
            listed.setdefault(keys.get("type") or "reference", []).append(path)
    if listed:
        write(folder, {"MEMORY.md": index(**listed)})
    write(folder, {home / p[2:] if p.startswith("~/") else p: text for p, text in case.get("files", {}).items()})
    if "shell" in case:
        env = {"MEMORY": str(folder), "DEV": str(home / "Development"), "PYTHON": sys.executable, **GIT_IDENTITY}
        done = run("sh", "-ec", case["shell"], home=home, env=env)
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("path", sorted(CASES.glob("*/*.yaml")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_case(path, home, monkeypatch):
    case = yaml.safe_load(path.read_bytes())
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{home}/bin:{os.environ['PATH']}")
    lay_out(case, home)

    name = case.get("project")
    project = name and Project(name, str(home / "Development" / name), str(memory_dir_of(home)))
    options = Options(today=date.fromisoformat(TODAY), project=project, changed_since=case.get("changed"))
    result = evaluate(RULES[path.parent.name], Target(options))

    expected = [line.replace("{slug}", str(home).replace("/", "-")) for line in case.get("findings", [])]
    expected = [line.replace("{client_slug}", client_slug(str(home))) for line in expected]
    found = [f"{f.location} {f.severity} {f'[{f.subject}] ' if f.subject else ''}{f.message}" for f in result.findings]
    assert sorted(found) == sorted(expected), result.reason
    implied = "failed" if any(finding.fails for finding in result.findings) else "passed"
    if result.reason == NOTHING_TO_EXAMINE:
        implied = "not-applicable"
    assert result.status == case.get("status", implied), result.reason
    assert all(finding.fix for finding in result.findings)
    if path.name.startswith("breaks"):
        assert found or "status" in case, "a breaking case finds something"
    else:
        assert not any(finding.fails for finding in result.findings), "a near miss passes"


@pytest.mark.parametrize("rule", [id for id, rule in RULES.items() if "live" not in rule.marks])
def test_the_rule_has_both_kinds_of_case(rule):
    """The live rule needs the real client, so its cases are in tests/sessions/."""
    assert list((CASES / rule).glob("breaks*.yaml"))
    assert list((CASES / rule).glob("passes*.yaml"))
