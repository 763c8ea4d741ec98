"""Files that only their owner may read: keys, tokens and round secrets."""

import asyncio
import os
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from blondes_node.runtime.tasks import log_fault

# One thread keeps the saves in order. Python waits for it before it exits.
_saver = ThreadPoolExecutor(max_workers=1, thread_name_prefix="files")


def write_private(path: Path, data: bytes) -> None:
    """Replaces the file whole or not at all, even if the power fails. It waits for the disk: see `off_the_loop`."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    except OSError:
        Path(draft).unlink(missing_ok=True)
        raise


def off_the_loop(save: Callable[[], object]) -> None:
    """Runs a save in a thread, since one slow fsync on the loop would stop every table. With no loop, runs it now."""
    saving = _saver.submit(save)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        saving.result()
    else:
        saving.add_done_callback(_log_any_fault)


def _log_any_fault(saving: Future[object]) -> None:
    if fault := saving.exception():
        log_fault(fault)


async def saves_done() -> None:
    """Returns once all that was handed to `off_the_loop` so far has run."""
    await asyncio.wrap_future(_saver.submit(lambda: None))
