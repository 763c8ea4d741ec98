"""Settings of the whole process that make a host of many tables quicker."""

import contextlib
import gc
import os
import sys


def tune_for(tables: int) -> None:
    """Call it before gRPC starts its threads."""
    # Moves make many short-lived objects, so collect those seldom. The few cycles are old ones, so go deep often.
    gc.set_threshold(5_000, 2, 2)
    # Or gRPC's threads, woken by every write, each interrupt the loop. The price is a slower wake-up on a busy
    # machine, which is all that a lone table would get from it.
    if sys.platform == "linux" and tables > 1:
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
