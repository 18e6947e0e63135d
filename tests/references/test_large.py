"""The time grows in step with the input."""

import time

import pytest

from tests.support.processes import git


def seconds(place):
    start = time.process_time()
    findings = place.findings()
    return time.process_time() - start, findings


@pytest.mark.parametrize("separator", [" ", "\n- "])
def test_a_memory_of_many_missing_paths(place, separator):
    place.commit("app", ["s/a.py"])
    place.remember(separator.join(f"`s/f{number}.py`" for number in range(8000)))
    taken, findings = seconds(place)
    assert findings
    assert taken < 3


def test_a_commit_that_untracks_many_files(place):
    files = {
        f"out/p{number // 20}/f{number}.js": f"const old_{number % 200} = {number};\n" * 20 for number in range(2000)
    }
    place.commit("app", files | {"main.js": ""})
    git("rm", "-rq", "--cached", "out", cwd=place.dev / "app")
    place.commit("app", {".gitignore": "out/\n"}, date="2026-03-01")
    for number in range(40):
        place.remember(f"`old_{number}`, `never_{number}`, `out/p1/` and `f{number}.js`", name=f"m{number}")
    taken, findings = seconds(place)
    assert not findings
    assert taken < 3
