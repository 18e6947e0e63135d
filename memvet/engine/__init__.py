"""What rules are written with, and what runs them. Nothing here imports pytest, so hooks can use it too."""

from memvet.engine.rule import Flag, rule
from memvet.engine.target import fact
from memvet.errors import CannotCheck, NotApplicable, NotVerified
from memvet.memory.document import Spot

__all__ = ["CannotCheck", "Flag", "NotApplicable", "NotVerified", "Spot", "fact", "rule"]
