"""A throwaway Debian machine, with its own users, processes, mounts and cgroup, and no network but loopback.

It is an overlay on the root that scripts/components/debian builds. Its /opt has this checkout (src), the wheels that
pip may want (wheels) and an environment with memvet in it (env). It needs root, and changes nothing outside itself.
"""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.folders import write
from tests.support.network import loopback_only
from tests.support.processes import ROOT

DEBIAN = ROOT / ".integration/debian"
WHEELS = ROOT / ".integration/wheels"
MEMVET = "/opt/env/bin/memvet"
_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"


@dataclass
class Machine:
    pid: int  # of the process that holds the namespaces
    cgroup: Path

    def run(self, script: str, *arguments: object, user: str = "root") -> subprocess.CompletedProcess[str]:
        """Run a shell script as a user, in that user's home and with the few variables that a login sets."""
        home = "/root" if user == "root" else f"/home/{user}"
        enter = ["nsenter", f"--target={self.pid}", "--mount", "--net", "--uts", "--ipc", "--cgroup"]
        enter += [f"--pid=/proc/{self.pid}/ns/pid_for_children"]
        become = ["setpriv", f"--reuid={user}", f"--regid={user}", "--init-groups", "env", f"--chdir={home}"]
        return subprocess.run(
            [str(word) for word in (*_inside(self.cgroup), *enter, *become, "sh", "-ec", script, "sh", *arguments)],
            env={"PATH": _PATH, "HOME": home, "USER": user, "LOGNAME": user, "LANG": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=3600,
        )

    def sh(self, script: str, *arguments: object, user: str = "root") -> str:
        """The output of a script that must succeed."""
        done = self.run(script, *arguments, user=user)
        assert done.returncode == 0, f"{script}\nexit status {done.returncode}\n{done.stdout}{done.stderr}"
        return done.stdout.strip()

    def path(self, inside: str | Path) -> Path:
        """Where this process sees one of the machine's files."""
        return Path(f"/proc/{self.pid}/root{inside}")

    def add_user(self, name: str) -> None:
        self.sh('useradd --create-home --shell /bin/bash --password "*" "$1"', name)

    def write(self, user: str, files: Mapping[str, str | bytes], below: str | Path = "") -> None:
        """Give a user files, in their home or `below` another folder of it."""
        write(self.path(Path("/home", user, below)), files)  # type: ignore[no-untyped-call]
        self.sh('chown -R "$1:" "/home/$1"', user)

    def start_sshd(self) -> None:
        """On port 22 of every loopback address. The user `admin` can log in as anyone."""
        self.add_user("admin")
        self.sh("mkdir .ssh; ssh-keygen -q -t ed25519 -N '' -f .ssh/id_ed25519", user="admin")
        self.sh("""
            cp /home/admin/.ssh/id_ed25519.pub /etc/ssh/admin.pub
            echo "* $(cat /etc/ssh/ssh_host_ed25519_key.pub)" >/etc/ssh/ssh_known_hosts
            mkdir /run/sshd
            /usr/sbin/sshd -o AuthorizedKeysFile=/etc/ssh/admin.pub -o MaxStartups=100
        """)
        wait_for(self.path("/run/sshd.pid").exists, "sshd to listen")


def wait_for(condition: Callable[[], object], what: str, seconds: float = 240) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.25)


@contextmanager
def booted(opt: Path) -> Iterator[Machine]:
    with tempfile.TemporaryDirectory() as scratch, _new_cgroup() as cgroup:
        namespaces = ["--mount", "--pid", "--uts", "--ipc", "--cgroup", "--fork", "--kill-child"]
        boot = ["sh", str(Path(__file__).with_name("boot.sh")), str(DEBIAN), str(opt), scratch]
        with loopback_only():  # type: ignore[no-untyped-call]
            holder = subprocess.Popen(
                [*_inside(cgroup), "unshare", *namespaces, *boot],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={"PATH": _PATH},
            )
        with holder:  # closing its input ends process 1, and with it every process of the machine
            assert holder.stdout is not None
            assert holder.stdout.readline() == b"ready\n", "the machine did not boot"
            yield Machine(holder.pid, cgroup)


def fill_opt(opt: Path) -> None:
    """Lay out /opt, once for any number of machines. memvet is installed from a wheel, as a user would have it."""
    opt.chmod(0o755)
    shutil.copytree(WHEELS, opt / "wheels")
    listing = subprocess.check_output(
        ["git", "-c", "safe.directory=*", "ls-files", "-zco", "--exclude-standard"], cwd=ROOT, text=True
    )
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (opt / "src" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, opt / "src" / name)
    with booted(opt) as machine:
        machine.sh("""
            chmod -R a+rX /opt
            python3.15 -m venv /opt/env
            /opt/env/bin/pip install /opt/src ansible-core pre-commit pytest-xdist
        """)


def _inside(cgroup: Path) -> list[str]:
    return ["sh", "-c", 'echo $$ >"$0/cgroup.procs" && exec "$@"', str(cgroup)]


@contextmanager
def _new_cgroup() -> Iterator[Path]:
    mount = subprocess.check_output(["findmnt", "-nfo", "TARGET", "-t", "cgroup2"], text=True).strip()
    own = Path("/proc/self/cgroup").read_text().rpartition("0::/")[2].strip()
    cgroup = Path(tempfile.mkdtemp(prefix="memvet-test-", dir=Path(mount, own)))
    cgroup.chmod(0o755)
    try:
        yield cgroup
    finally:
        wait_for(lambda: "populated 0" in (cgroup / "cgroup.events").read_text(), "the machine's processes to end")
        for folder in sorted(cgroup.glob("**/"), reverse=True):
            folder.rmdir()
