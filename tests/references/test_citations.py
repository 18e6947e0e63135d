"""`cites` paths and globs."""

import pytest

from tests.support.folders import write

RULE = "stale-citation"


@pytest.fixture
def app(place):
    place.commit("app", ["lib/a.ex", "lib/deep/b.ex", "lib/old.ex", "web/[id]/page.tsx", "mix.exs"])
    place.commit("app", {"lib/deep/b.ex": "changed"}, move={"lib/old.ex": "lib/new.ex"}, date="2026-03-01")
    return place.dev / "app"


@pytest.mark.parametrize(
    ("cite", "expected"),
    [
        ("lib/a.ex", None),
        ("lib/a.ex:12", None),
        ("web/[id]/*.tsx", None),
        ("*.exs", None),
        ("lib/?.ex", None),
        ("log.md", None),
        ("https://example.com/a.ex", None),
        ("lib/deep/b.ex", "which changed on 2026-03-01; the memory was last written on 2026-02-01"),
        ("~/Development/app/lib/deep/b.ex", "which changed"),
        ("lib/deep/", "of which `lib/deep/b.ex` changed"),
        ("app/lib/**/b.ex", "of which `lib/deep/b.ex` changed"),
        ("lib/{deep,other}/*", "of which `lib/deep/b.ex` changed"),
        ("lib/old.ex", "which was renamed to `lib/new.ex`"),
        ("never/here.ex", "which is not in"),
        ("lib/*.py", "which matches no file"),
        ("*.py", "which matches no file"),
    ],
)
def test_a_citation(place, app, cite, expected):
    findings = list(place.findings("A fact.", rule=RULE, cites=f'["{cite}"]').values())
    assert [(expected in finding.message, finding.severity) for finding in findings] == [(True, "warning")] * bool(
        expected
    )


@pytest.mark.parametrize(("verified_at", "is_stale"), [("2026-02-28", True), ("2026-03-01", False)])
def test_verified_at_sets_the_clock(place, app, verified_at, is_stale):
    findings = place.findings("A fact.", rule=RULE, written="2026-06-01", cites="lib/**", verified_at=verified_at)
    assert bool(findings) == is_stale


def test_an_edit_counts_before_it_is_committed_and_a_touch_does_not(place, app):
    write(app, {"lib/a.ex": "edited"})
    place.touch(app / "mix.exs", "2026-05-01")
    findings = place.findings("A fact.", rule=RULE, cites="\n  - mix.exs\n  - lib/a.ex")
    assert [(finding.subject, finding.line) for finding in findings.values()] == [("lib/a.ex", 8)]


def test_outside_git_the_mtime_decides(place):
    write(place.dev, {"app/a.py": "", "app/b.py": ""})
    place.touch(place.dev / "app/a.py", "2026-01-01")
    place.touch(place.dev / "app/b.py", "2026-03-01")
    assert set(place.findings("A fact.", rule=RULE, cites="[a.py, b.py]")) == {"b.py"}


def test_a_change_in_another_repository_does_not_count(place, app):
    place.commit("other", ["lib/a.ex"], date="2026-03-01")
    assert place.findings("A fact.", rule=RULE, cites="lib/a.ex", repository="app") == {}
    assert set(place.findings("A fact.", rule=RULE, cites="lib/a.ex", repository="other")) == {"lib/a.ex"}
