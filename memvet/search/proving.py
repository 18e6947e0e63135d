"""Run lint's own rules on some memories, so that acks and `ignore` count here as they do there."""

import os
import time
from collections import defaultdict

from memvet.engine import facts
from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.target import Options, Target
from memvet.host.places import Where
from memvet.probe.projects import Project, has_git, known_projects
from memvet.references.extract import candidates
from memvet.search.view import View
from memvet.search.warnings import RULES, Claim


def roots_of(view: View, project: Project | None) -> list[str]:
    """The repositories that a project's memories are about. Shared memories may be about any."""
    if project and has_git(project.root):
        return [project.root]
    below = project.root if project else view.dev_dir
    roots = [below, *(one.root for one in known_projects(view.home, view.claude_dir, below))]
    return [root for root in dict.fromkeys(roots) if has_git(root)]


def claims_about(view: View, folder: str, paths: list[str], roots: list[str]) -> dict[str, list[Claim]]:
    """A rule that cannot answer adds nothing. Reporting that is left to `memvet lint`."""
    project = view.folders[folder] or (None if folder == view.shared_dir else Project("", "", folder))
    where = Where(view.home, view.claude_dir, view.dev_dir, view.shared_dir)
    target = Target(Options(where, only=frozenset(paths), project=project))
    claims, now = defaultdict(list), time.time()
    for rule in (rule for rule in load_rules("memory") if rule.id in RULES):
        for finding in evaluate(rule, target).findings:
            if not finding.fails or not (memory := target.get(facts.store).memory_at(finding.path)):
                continue
            if rule.id != "dead-reference":
                claims[memory.path].append(Claim(finding.message, "", False, [], now))
            elif reference := next((one for one in candidates(memory) if one.subject == finding.subject), None):
                possible = roots_of(view, None) if memory.repository else roots
                # Only git proves that a thing is gone, and the message then names the repository.
                if named := [root for root in possible if f"`{os.path.basename(root)}`" in finding.message]:
                    claims[memory.path].append(Claim(finding.message, reference.key, reference.is_path, named, now))
    return claims
