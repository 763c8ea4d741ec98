"""Keeps an untouched laptop from going to sleep while other people's game depends on it."""

import asyncio
import contextlib
import logging
import os
import sys
import threading
from collections.abc import AsyncIterator
from concurrent.futures import Future

from blondes_client.locale import _

# A desktop answers in milliseconds. One that does not must delay neither the game nor the exit.
ANSWER_SECONDS = 3.0

_logger = logging.getLogger(__name__)


@contextlib.asynccontextmanager
async def keep_awake() -> AsyncIterator[str | None]:
    """Holds off idle sleep inside the block. Gives None, or a sentence to show if this system does not allow it."""
    held: Future[bool] = Future()
    held.set_running_or_notify_cancel()
    release = threading.Event()
    # The system's calls block, and on Windows the hold belongs to the thread that asked for it.
    threading.Thread(target=_hold, args=(held, release), name="keep awake", daemon=True).start()
    try:
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                awake = await asyncio.wrap_future(held)
        except TimeoutError:
            awake = False
        yield None if awake else _("The game cannot keep this computer awake: do not let it go to sleep.")
    finally:
        release.set()


def _hold(held: Future[bool], release: threading.Event) -> None:
    # Linux is asked through the desktop's bus, and a server has none.
    if sys.platform == "linux" and "DBUS_SESSION_BUS_ADDRESS" not in os.environ:
        held.set_result(False)
        return
    try:
        from wakepy import keep

        with keep.running(on_fail="pass") as mode:
            held.set_result(bool(mode.active))
            release.wait()
    except Exception:
        _logger.warning("Idle sleep cannot be held off", exc_info=True)
        if not held.done():
            held.set_result(False)
