"""Settings of the whole process that suit hundreds of connections."""

import contextlib
import gc
import os
import sys

from blondes_node.runtime.open_files import allow_many_files

# Just under the 16 KiB of a TLS record.
_MAPPED_FROM_BYTES = 16_000
_M_TOP_PAD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -2, -3, -8


def tune_for(tables: int) -> None:
    """Call it before gRPC starts its threads."""
    allow_many_files()
    # Moves make many short-lived objects, so collect those seldom. The few cycles are old ones, so go deep often.
    gc.set_threshold(5_000, 2, 2)
    # PyCryptodome then uses ctypes, instead of loading a parser for C.
    sys.modules.setdefault("cffi", None)  # type: ignore[arg-type]
    if sys.platform == "linux":
        import ctypes

        # Or gRPC's threads, woken by every write, each interrupt the loop. The price is a slower wake-up on a busy
        # machine, which is all that a lone table would get from it.
        if tables > 1:
            with contextlib.suppress(OSError):
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        with contextlib.suppress(OSError, AttributeError):
            mallopt = ctypes.CDLL(None).mallopt
            # A connection has several buffers for a whole record. Mapped afresh, only the part in use takes memory.
            mallopt(_M_MMAP_THRESHOLD, _MAPPED_FROM_BYTES)
            # They would rather go in the spare room at the heap's end.
            mallopt(_M_TOP_PAD, 0)
            # With a heap for each thread, what one frees is no use to the others, and each grows to its own peak.
            mallopt(_M_ARENA_MAX, 1)
