"""Prints from a thread, so that a full pipe or a paused terminal never holds up a node."""

import asyncio
import contextlib
import json
import threading
from queue import Full, Queue
from typing import TextIO

# Days of results from a busy host, in a few megabytes. Past it, lines are dropped; the journal still has the matches.
MAX_WAITING_LINES = 10_000
# At exit, for a reader that is merely slow.
FLUSH_SECONDS = 1.0


class Printer:
    def __init__(self, file: TextIO) -> None:
        # A file of its own, so that a blocked write holds no lock that the interpreter needs in order to exit.
        self._file = open(file.fileno(), "wb", buffering=0, closefd=False)  # noqa: SIM115
        self._encoding = file.encoding
        self._lines: Queue[str | None] = Queue(MAX_WAITING_LINES)
        self._thread = threading.Thread(target=self._work, name="printer", daemon=True)

    async def __aenter__(self) -> "Printer":
        self._thread.start()
        return self

    async def __aexit__(self, *exception: object) -> None:
        with contextlib.suppress(Full):
            self._lines.put_nowait(None)
        await asyncio.to_thread(self._thread.join, FLUSH_SECONDS)

    def print(self, line: str | dict[str, object]) -> None:
        """A dictionary is printed as one line of JSON."""
        with contextlib.suppress(Full):
            self._lines.put_nowait(line if isinstance(line, str) else json.dumps(line))

    def _work(self) -> None:
        # Nobody reading is no reason to stop hosting.
        with contextlib.suppress(OSError):
            while (line := self._lines.get()) is not None:
                unsent = f"{line}\n".encode(self._encoding, "replace")
                while unsent:
                    unsent = unsent[self._file.write(unsent) :]
