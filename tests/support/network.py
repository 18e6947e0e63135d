"""Cut a test off from every network but its own loopback."""

import ctypes
import fcntl
import os
import socket
import struct
from contextlib import contextmanager

CLONE_NEWNET = 0x40000000
SIOCSIFFLAGS = 0x8914
IFF_UP = 0x1


@contextmanager
def loopback_only():
    """Move this thread into a new network namespace. Threads and processes that it starts there stay there.

    So a stand-in server and the client under test can reach each other and nothing else. It needs root on Linux, and
    raises OSError otherwise.
    """
    with open("/proc/thread-self/ns/net") as outside:
        _call("unshare", CLONE_NEWNET)
        try:
            with socket.socket() as handle:
                fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sh22x", b"lo", IFF_UP))
            yield
        finally:
            _call("setns", outside.fileno(), CLONE_NEWNET)


def _call(name, *arguments):
    # os.unshare and os.setns came with Python 3.12.
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments):
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
