"""Offer each fact as a fixture, and run a test that uses one once for each target."""

from collections.abc import Callable, Iterable
from importlib import import_module
from types import ModuleType
from typing import Any

import pytest

from memvet.engine import Flag
from memvet.engine.evaluate import require_applicable
from memvet.engine.rule import rule_of
from memvet.engine.target import PROVIDERS, Target
from memvet.host import Host
from memvet.plugin.outcomes import FLAG
from memvet.plugin.targets import TARGET, labelled, targets_of
from memvet.resources import resource

# Whichever command runs a rule, it can ask for any of these modules' facts.
for _name in ("codex", "commands", "instructions", "liveness", "rehearsal", "settings"):
    import_module(f"memvet.clients.{_name}")


@pytest.fixture(name=TARGET)
def _target(request: pytest.FixtureRequest) -> Target:
    """The memory folder and the host that this test is about."""
    target: Target = request.param
    if rule := rule_of(request.function):
        require_applicable(rule, target)
    return target


@pytest.fixture
def host(request: pytest.FixtureRequest, memvet_target: Target) -> Host:
    """testinfra's host for the target. `host.call(function, ...)` runs a function of `memvet.probe` there."""
    # memvet's own rules get a stand-in that imports testinfra on first use, so that a lint starts sooner.
    return memvet_target.host if request.path.is_relative_to(resource("checks")) else memvet_target.host.testinfra


@pytest.fixture
def flag(request: pytest.FixtureRequest, memvet_target: Target) -> Flag:
    """Reports a finding, and lets the test go on to find the next."""
    collected: Flag = request.node.stash.setdefault(FLAG, Flag())
    return collected


def _fixtures_for(names: Iterable[str]) -> dict[str, object]:
    def fixture_for(name: str) -> Callable[[Target], Any]:
        def fixture(memvet_target: Target) -> Any:
            return memvet_target.named(name)

        fixture.__doc__ = getattr(PROVIDERS.get(name), "__doc__", None) or f"The target's `{name}`."
        return pytest.fixture(name=name)(fixture)

    return {f"_fact_{name}": fixture_for(name) for name in names}


_BUILT_IN = {"options", *PROVIDERS}
globals().update(_fixtures_for(_BUILT_IN))
_OFFERED = pytest.StashKey[set[str]]()


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector) -> None:
    """A file of rules can bring facts of its own, and they are known once it has been imported."""
    offered = collector.config.stash.setdefault(_OFFERED, set(_BUILT_IN))
    if new := PROVIDERS.keys() - offered:
        offered |= new
        holder = ModuleType(f"memvet-facts-{len(offered)}")
        vars(holder).update(_fixtures_for(new))
        collector.config.pluginmanager.register(holder)


@pytest.hookimpl(tryfirst=True)
def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A test of the install runs once on each host, and so does a plain test that asks for `host` alone."""
    rule, marks = rule_of(metafunc.function), {mark.name for mark in metafunc.definition.iter_markers()}
    if rule and TARGET not in metafunc.fixturenames:
        metafunc.fixturenames.append(TARGET)
    if TARGET not in metafunc.fixturenames:
        return
    has_facts = not PROVIDERS.keys().isdisjoint(metafunc.fixturenames)
    is_lint = rule.half == "lint" if rule else has_facts and "install" not in marks
    targets = targets_of(metafunc.config)
    by_label = labelled(targets.lint if is_lint else targets.install)
    ids = ["-".join(filter(None, (rule.id if rule else "", label))) or "local" for label in by_label]
    metafunc.parametrize(TARGET, list(by_label.values()), ids=ids, indirect=True)
