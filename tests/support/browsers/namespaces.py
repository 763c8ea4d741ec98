"""Lets a test open sockets on a machine of a `Lan`. On Linux each thread has a network namespace of its own."""

import ctypes
import os
from contextlib import contextmanager
from pathlib import Path

_CLONE_NEWNET = 0x40000000


def _enter(namespace):
    # os.setns comes with Python 3.12.
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), _CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


@contextmanager
def inside(machine):
    """A socket made in this block stays on that machine afterwards."""
    with Path("/proc/thread-self/ns/net").open() as home, Path(f"/proc/{machine.pid}/ns/net").open() as there:
        _enter(there)
        try:
            yield
        finally:
            _enter(home)
