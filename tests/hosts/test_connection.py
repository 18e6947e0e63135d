"""The connection itself, with real interpreters behind a local shell instead of ssh."""

import os
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.errors import CannotCheck
from memvet.host import LOCAL
from memvet.host.remote_host import START, RemoteHost
from memvet.probe import files, git, memory, places
from tests.support.folders import contents, harness_folder, write

OURS = START.replace("python3", shlex.quote(sys.executable), 1)


def test_answers_equal_local_ones_and_nothing_is_written(behind, home):
    folder = harness_folder(home)
    write(folder, {"crlf.md": "\ufeffa\r\nb", "latin.md": b"caf\xe9", "n\udcffme\n$(x).md": "é", "big.md": "x" * 10**6})
    before = contents(home)
    host = behind(f"cd {home} && HOME={home} exec {OURS}")
    assert host.call(memory.snapshot, str(folder)) == memory.snapshot(str(folder))
    assert host.call(files.read, str(folder / "big.md"), limit=5)["problem"].startswith("is larger")
    assert host.call(places.locate, None, None, None, None)["memory_dir"] == str(folder)
    assert contents(home) == before


def test_any_bytes_survive_the_trip(behind, tmp_path):
    host = behind(OURS)

    @given(st.binary() | st.text().map(str.encode) | st.just(b"\nmemvet-reply:{}\n"))
    def check(content):
        (tmp_path / "file").write_bytes(content)
        assert host.call(files.read, str(tmp_path / "file"))["text"].encode("utf-8", "surrogateescape") == content

    check()


def test_the_targets_own_modules_do_not_replace_the_probe(behind, tmp_path):
    write(tmp_path, {"json.py": "raise SystemExit(9)", "memvet/__init__.py": "raise SystemExit(9)"})
    assert "memvet" in behind(f"cd {tmp_path} && PYTHONPATH=. {OURS}").call(files.names_in, ".")


@pytest.mark.parametrize("noise", ["echo Welcome", "printf 'no newline \\377'", "seq 9999", "seq 99999 >&2", "echo {}"])
def test_what_a_login_prints_is_ignored(behind, tmp_path, noise):
    (tmp_path / "a").touch()
    assert behind(f"{noise}; {OURS}").call(files.names_in, str(tmp_path)) == ["a"]


def test_a_probe_can_start_programs(behind, tmp_path):
    host = behind(OURS)
    assert host.call(git.run, str(tmp_path), ["hash-object", "--stdin"])["output"].startswith("e69de29")
    assert host.call(files.names_in, str(tmp_path)) == []


def test_errors_are_those_of_a_local_call_and_the_connection_lives_on(behind, tmp_path):
    host = behind(OURS)
    for side in (LOCAL, host):
        with pytest.raises(ValueError, match="null"):
            side.call(files.read, "a\0b")
    with pytest.raises(RuntimeError, match=r"(?s)memvet\.probe\.files.*TypeError"):
        host.call(files.read, None)
    assert host.call(files.names_in, str(tmp_path)) == []


def test_threads_share_one_interpreter_and_get_their_own_answers(behind, tmp_path):
    write(tmp_path, {str(number): str(number) for number in range(50)})
    host = behind(f"echo started >> {tmp_path}/log; {OURS}")
    with ThreadPoolExecutor(8) as threads:
        answers = threads.map(lambda number: host.call(files.read, f"{tmp_path}/{number}")["text"], range(50))
    assert list(answers) == [str(number) for number in range(50)]
    assert (tmp_path / "log").read_text() == "started\n"


@pytest.mark.parametrize(
    ("script", "timeout", "cause"),
    [
        ("echo 'no route' >&2; exit 255", 60, "far cannot be reached: no route"),
        ("exit 0", 60, "far cannot be reached: the connection ended with status 0"),
        (f"PATH=/nowhere; {START}", 60, "far has no python3 on its PATH"),
        ("echo 'memvet-reply:[1]'; cat >/dev/null", 60, "far sent a garbled reply"),
        ("sleep 600", 2, "far did not answer within 2 seconds"),
        ("yes", 2, "far did not answer within 2 seconds"),
        ("echo 'memvet-reply:{}'; sleep 600", 2, "far did not answer within 2 seconds"),
    ],
)
def test_a_host_that_fails_is_tried_once_and_left_with_nothing_running(behind, tmp_path, script, timeout, cause):
    host = behind(f"echo $$ >> {tmp_path}/pids; {script}", timeout)
    for _ in range(2):
        with pytest.raises(CannotCheck, match=cause):
            host.call(places.clock)
    (pid,) = (tmp_path / "pids").read_text().split()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)


def test_closing_wakes_a_thread_that_waits_and_is_final(behind, tmp_path):
    os.mkfifo(tmp_path / "started")
    host = behind(f"read program; echo >{tmp_path}/started; sleep 600", 600)
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(host.call, places.clock)
        (tmp_path / "started").read_text()
        host.close()
        assert isinstance(waiting.exception(), CannotCheck)
    with pytest.raises(CannotCheck):
        host.call(places.clock)


def test_a_missing_transport_is_named():
    with pytest.raises(CannotCheck, match="far needs no-such-ssh, which cannot be run here"):
        RemoteHost("far", ["no-such-ssh"], 60).call(places.clock)
