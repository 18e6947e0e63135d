"""Turn rules into items, and choose among them."""

import gc
import re
from functools import cached_property

import pytest

from memvet.engine.catalogue import report_order, require_known
from memvet.engine.rule import Rule
from memvet.engine.target import Target
from memvet.errors import CannotCheck, Refused
from memvet.host import LOCAL
from memvet.plugin.item import RuleItem
from memvet.plugin.targets import Targets, find_targets, has_hosts


class Collector:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.by_host = has_hosts(config.option) and hasattr(config.option, "dist")
        if self.by_host and config.option.dist == "load":
            config.option.dist = "loadgroup"  # so that one worker reads a host, once
        if self.by_host and hasattr(config, "workerinput"):
            config.option.loadgroup = True

    @cached_property
    def targets(self) -> Targets:
        try:
            targets = find_targets(self.config.option, with_projects=self.config.option.markexpr != "install")
        except (Refused, CannotCheck) as error:
            pytest.exit(str(error), returncode=2)
        for target in targets.install:
            self.config.add_cleanup(target.host.close)
        gc.set_threshold(200_000)  # a run builds many small objects and no garbage; collecting takes a third of it
        return targets

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, obj: object) -> list[RuleItem] | None:
        if not isinstance(obj, Rule):
            return None
        if "live" in obj.marks and not self.config.option.live:
            return []
        items = []
        for label, target in _labelled(self.targets.lint if "lint" in obj.marks else self.targets.install).items():
            name = f"{obj.id}[{label}]" if label else obj.id
            items.append(RuleItem.from_parent(collector, name=name, rule=obj, target=target))
            if self.by_host:
                items[-1].add_marker(pytest.mark.xdist_group(_safe(target.host.name)))
        return items

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        selected = [id.strip() for id in (self.config.option.select or "").split(",") if id.strip()]
        try:
            require_known(selected, "--select")
        except CannotCheck as error:
            pytest.exit(str(error), returncode=2)
        left_out = [item for item in items if isinstance(item, RuleItem) and selected and item.rule.id not in selected]
        self.config.hook.pytest_deselected(items=left_out)
        dropped = set(left_out)
        items[:] = sorted((item for item in items if item not in dropped), key=_position)
        for position, item in enumerate(items):
            if isinstance(item, RuleItem):
                item.position = position


def _position(item: pytest.Item) -> tuple[bool, int]:
    return report_order(item.rule) if isinstance(item, RuleItem) else (False, 0)


def _labelled(targets: list[Target]) -> dict[str, Target]:
    """By as much of the host's name and the project's as it takes to tell them apart."""
    is_local = all(target.host is LOCAL for target in targets)
    labels = []
    for target in targets:
        project = target.options.project.name if target.options.project else "shared"
        has_many = sum(other.host is target.host for other in targets) > 1
        labels.append(_safe(" ".join([target.host.name] * (not is_local) + [project] * has_many)))
    if len(set(labels)) < len(labels):
        labels = [f"{label}-{number}" for number, label in enumerate(labels, 1)]
    return dict(zip(labels, targets, strict=True))


def _safe(label: str) -> str:
    """pytest-html puts a test's id in its page as it is."""
    return re.sub(r"[^\w.-]+", "-", label, flags=re.ASCII).strip("-")
