"""Where a live session cannot be had, or would not be harmless, there is no pass. These need no real client."""

import pytest

from memvet.clients import trial
from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.target import Options, Target
from memvet.host import LOCAL, Host
from memvet.host.places import Where
from tests.support import by_hand
from tests.support.folders import write


@pytest.fixture
def client(tmp_path, monkeypatch):
    """The only program on the PATH: a `claude` that leaves a mark, and does not answer."""
    write(tmp_path, {"bin/claude": f"#!/bin/sh\n: >'{tmp_path}/started'\necho 'no licence' >&2\n"})
    (tmp_path / "bin/claude").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(trial, "_MANAGED", [tmp_path / "managed-settings.json"])
    return tmp_path / "bin/claude"


@pytest.fixture
def live_session(home):
    by_hand.build(home)
    [rule] = [rule for rule in load_rules("install") if rule.id == "live-session"]
    return lambda host=LOCAL: evaluate(rule, Target(Options(Where(home=str(home))), host))


def test_a_client_that_does_not_answer(live_session, client, tmp_path):
    result = live_session()
    assert (result.status, (tmp_path / "started").exists()) == ("could-not-check", True)
    assert result.reason.endswith("no licence")


def test_no_client(live_session, client):
    client.unlink()
    result = live_session()
    assert (result.status, result.reason) == ("could-not-check", "there is no `claude` on the PATH")


def test_managed_settings(live_session, client, tmp_path):
    write(tmp_path, {"managed-settings.json": "{}"})
    assert (live_session().status, (tmp_path / "started").exists()) == ("not-verified", False)


def test_another_host(live_session, client, tmp_path):
    (other := Host()).name = "ssh://other"
    assert (live_session(other).status, (tmp_path / "started").exists()) == ("could-not-check", False)
