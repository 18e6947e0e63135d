"""Load rules from their files, without pytest."""

from collections.abc import Iterable
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from sys import modules
from types import ModuleType

from memvet.engine.rule import DEFINED, Rule, rule_of
from memvet.errors import CannotCheck
from memvet.memory.own_files import did_you_mean
from memvet.resources import resource

# The order of §6.5, in which every report opens.
SPEC_RULES = ("stale-project", "orphan", "dead-reference", "supersession-chain", "archive-expired")


def load_rules(*areas: str) -> list[Rule]:
    """The rules of some folders of checks/, such as "memory"; all of them by default."""
    folders = [resource("checks") / area for area in areas or ("memory", "instructions", "install")]
    return [rule for folder in folders for rule in rules_below(folder)]


def rules_on_write() -> list[Rule]:
    """A hook has no time to import the files that hold none of these."""
    files = (path for path in sorted(resource("checks").glob("memory/test_*.py")) if b"on_write=" in path.read_bytes())
    return [rule for path in files for rule in rules_in(path) if rule.on_write]


def rules_below(folder: Path) -> list[Rule]:
    return [rule for path in sorted(folder.rglob("test_*.py")) for rule in rules_in(path)]


@cache
def rules_in(path: Path) -> list[Rule]:
    return list(filter(None, map(rule_of, vars(module_at(path)).values())))


def module_at(path: Path) -> ModuleType:
    spec = spec_from_file_location(f"memvet_checks.{path.parent.name}.{path.stem}", path)
    assert spec is not None
    assert spec.loader is not None
    module = modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def report_order(rule: Rule) -> tuple[bool, int]:
    """Install rules come before lint rules. Of those, the spec's five come first, and then the others on memory."""
    is_about_memory = rule.check.__code__.co_filename.startswith(str(resource("checks") / "memory"))
    position = SPEC_RULES.index(rule.id) if rule.id in SPEC_RULES else len(SPEC_RULES) + (not is_about_memory)
    return rule.half == "lint", position


def is_known(id: str) -> bool:
    return id in DEFINED or any(rule.id == id for rule in load_rules())


def require_known(ids: Iterable[str], given_in: str) -> None:
    for id in ids:
        if not is_known(id):
            raise CannotCheck(f"{given_in} names `{id}`, which is not a rule. {did_you_mean(id, DEFINED)}")
