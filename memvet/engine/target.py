"""A target is one memory folder on one host, with every fact about it worked out at most once."""

from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from memvet.host import LOCAL, Host
from memvet.host.places import Where
from memvet.probe.projects import Project

PROVIDERS: dict[str, Callable[..., Any]] = {}


def fact[Provider: Callable[..., Any]](provider: Provider) -> Provider:
    """Make a function a fixture of the same name, which is worked out at most once for each target."""
    PROVIDERS[provider.__name__] = provider
    return provider


def parameters_of(function: Callable[..., object]) -> tuple[str, ...]:
    return function.__code__.co_varnames[: function.__code__.co_argcount]


class Options(NamedTuple):
    where: Where = Where()
    today: date | None = None
    profile: str | None = None  # "v2" or "native"; by default the folder shows which it is
    since: str | None = None  # an earlier JSON report, against which findings are marked as new
    only: frozenset[str] | None = None  # the memories to examine, for the write hook and closeout
    project: Project | None = None  # whose folder to examine, in place of the shared one
    has_user_instructions: bool = True  # of a host's targets, only one answers for the user's CLAUDE.md and skills
    has_memory: bool = True  # false for a project that is there for its instructions alone
    is_beside_shared: bool = False  # the shared folder is a target too, and answers for its own memvet.toml
    changed_since: str | None = None  # a git revision, for the rule that names the memories about changed files
    changed_in: str | None = None  # the checkout in which the command runs, which may be a worktree


class Target:
    def __init__(self, options: Options, host: Host = LOCAL) -> None:
        self.options = options
        self.host = host
        self._facts: dict[str, Any] = {"host": host, "options": options}

    def knows(self, provider: Callable[..., object]) -> bool:
        """Whether a fact has already been worked out, with success."""
        return not isinstance(self._facts.get(provider.__name__, LookupError()), Exception)

    def get[T](self, provider: Callable[..., T]) -> T:
        """The value of one fact, as in `target.get(facts.store)`."""
        value: T = self.named(provider.__name__)
        return value

    def call[T](self, function: Callable[..., T], **given: object) -> T:
        """Call a function with the facts that its parameters name."""
        return function(*(given[name] if name in given else self.named(name) for name in parameters_of(function)))

    def named(self, name: str) -> Any:
        """The value of one fact. A fact that has failed fails again in the same way."""
        if name not in self._facts:
            if name not in PROVIDERS:
                raise LookupError(f"no fact is called {name!r}; there are: {', '.join(sorted(PROVIDERS))}")
            try:
                self._facts[name] = self.call(PROVIDERS[name])
            except Exception as error:  # remembered, so that a dead host is waited for only once
                self._facts[name] = error
        if isinstance(value := self._facts[name], Exception):
            raise value
        return value
