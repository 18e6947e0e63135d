"""Recognise a repository after it has been renamed or cloned again.

The state folder has a register of the repositories that have been seen at each path: {root: [identity, ...]}.
"""

from __future__ import annotations

import os
import re
from hashlib import sha256
from typing import TypedDict

from memvet.probe import git
from memvet.probe.files import json_object

REGISTER = "repositories.json"


class Identity(TypedDict):
    clone: str  # stays the same when the folder is renamed, and changes when it is made anew
    remotes: list[str]  # as digests, since a URL can hold a password
    first_commit: str


def clone_stamp(root: str) -> str:
    """A value that identifies one clone, or "" outside git.

    Inode numbers are reused, so it also includes the time of a file that git writes only once.
    """
    folder = os.path.join(root, ".git")
    if not os.path.exists(folder):
        return ""
    description = os.path.join(folder, "description")
    return f"{os.stat(folder).st_ino}-{os.path.exists(description) and os.stat(description).st_mtime_ns}"


def remotes_of(root: str) -> list[str]:
    listing = git.output(root, "config", "--local", "-z", "--get-regexp", r"^remote\..*\.url$") or ""
    return sorted({address_digest(entry.partition("\n")[2]) for entry in listing.split("\0") if entry})


def address_digest(url: str) -> str:
    """A digest of a remote's URL, which is the same for the ssh and the https address of one repository."""
    address = re.sub(r"^(\w[\w+]*://)?([^/]*@)?|(/?\.git)?/*$", "", url)
    return sha256(os.fsencode(re.sub(r":(\d+/)?", "/", address, count=1).lower())).hexdigest()[:16]


def identity_of(root: str, known: list[Identity]) -> Identity:
    """Finding the first commit walks the whole history, so it is taken from `known` for a clone that is there."""
    clone = clone_stamp(root)
    first = next((each["first_commit"] for each in known if each["clone"] == clone), "")
    first = first or (git.output(root, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--") or "").strip()
    return {"clone": clone, "remotes": remotes_of(root), "first_commit": first}


def has_commit(root: str, commit: str) -> bool:
    return re.fullmatch(r"[0-9a-f]{40,64}", commit) is not None and git.output(root, "cat-file", "-e", commit) == ""


def read_register(state_dir: str) -> dict[str, list[Identity]]:
    """Damaged entries are left out. The repositories are then registered again as they are met."""
    register = json_object(os.path.join(state_dir, REGISTER))
    return {root: list(filter(_is_identity, seen)) for root, seen in register.items() if isinstance(seen, list)}


def _is_identity(value: object) -> bool:
    kinds = {"clone": str, "remotes": list, "first_commit": str}
    return isinstance(value, dict) and all(isinstance(value.get(key), kind) for key, kind in kinds.items())
