"""Cut a test off from every network but its own loopback."""

import fcntl
import os
import socket
import struct
from contextlib import contextmanager

SIOCSIFFLAGS = 0x8914
IFF_UP = 0x1


@contextmanager
def loopback_only():
    """Move this thread into a new network namespace. Threads and processes that it starts there stay there.

    So a stand-in server and the client under test can reach each other and nothing else. It needs root on Linux, and
    raises OSError otherwise.
    """
    with open("/proc/thread-self/ns/net") as outside:
        os.unshare(os.CLONE_NEWNET)
        try:
            with socket.socket() as handle:
                fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sh22x", b"lo", IFF_UP))
            yield
        finally:
            os.setns(outside, os.CLONE_NEWNET)
