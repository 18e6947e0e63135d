"""Record which repository is at each path, so that its memory can be found after it is moved or cloned again."""

import fcntl
import os
import sys

from memvet.hooks.state import save
from memvet.probe.identity import REGISTER, Identity, clone_stamp, identity_of, read_register


def register(state_dir: str, roots: list[str]) -> dict[str, Identity]:
    """Record and return the identity of each root that is a repository. Earlier ones at that path are kept too."""
    seen = read_register(state_dir)
    found = {root: identity_of(root, seen.get(root, [])) for root in roots if clone_stamp(root)}
    if any(identity not in seen.get(root, []) for root, identity in found.items()):
        path = os.path.join(state_dir, REGISTER)
        os.makedirs(state_dir, 0o700, exist_ok=True)
        with open(f"{path}.lock", "wb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            seen = read_register(state_dir)
            for root, identity in found.items():
                seen[root] = [*(each for each in seen.get(root, []) if each["clone"] != identity["clone"]), identity]
            save(path, seen)
    return found


def register_all(home: str, claude_dir: str, dev_dir: str, state_dir: str) -> None:
    """The install and the weekly run do this, so that a repository is known before its next session."""
    from memvet.probe.projects import has_markdown, known_projects

    projects = known_projects(home, claude_dir, dev_dir)
    register(state_dir, [one.root for one in projects if has_markdown(one.folder) and not one.opted_out_by])


def main() -> None:
    """The installer runs this with the arguments of `register_all`."""
    register_all(*sys.argv[1:])
