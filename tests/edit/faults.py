"""Run a job in a forked process that is killed, or finds the disk full, at its Nth change to the file system."""

import errno
import os
import signal
import sys

CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.chmod", "os.chown", "os.utime", "os.fsync"}
UNREACHED = 99


def kill(event):
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk(event):
    if event != "os.remove":  # deleting needs no space
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def run_with_fault(job, fault, step):
    """The exit status, or None when the job had fewer steps than that."""
    pid = os.fork()
    if pid == 0:
        status = 70
        try:
            status = _child(job, fault, step)
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return None if status == UNREACHED else status


def _child(job, fault, step):
    taken = 0

    def watch(event, arguments):
        nonlocal taken
        if event in CHANGES or (event == "open" and arguments[2] & os.O_WRONLY):
            taken += 1
            if taken > step:
                fault(event)

    def fsync(descriptor):  # has no audit event of its own, and waiting for the disk proves nothing here
        sys.audit("os.fsync")

    os.fsync = fsync
    sys.dont_write_bytecode = True
    sys.addaudithook(watch)
    status = job()
    return status if taken > step else UNREACHED
