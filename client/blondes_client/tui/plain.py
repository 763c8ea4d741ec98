"""The plain front: whole lines in and out, with no colour and no cursor movement, for screen readers and pipes."""

import asyncio
import io
import threading
from contextlib import suppress
from typing import TextIO

from blondes_client.locale.formality import _
from blondes_client.tui import keys
from blondes_client.tui.output import TerminalWriter
from blondes_client.tui.shell import Screen, Shell
from blondes_client.tui.text import in_ascii, printable

# A reader that is this far behind loses the oldest lines, so that memory stays bounded.
MAX_UNWRITTEN_LINES = 2000
MAX_LINE_BYTES = 4096
# Between two lines from a pipe: time for the table to answer the first, and `yes` does not eat a core.
LINE_SECONDS = 0.03


class PlainFront:
    def __init__(self, shell: Shell, source: TextIO | None, sink: TextIO, writer: TerminalWriter) -> None:
        self._shell, self._source, self._sink, self._writer = shell, source, sink, writer
        self._unwritten: list[str] = []
        self._described: list[str] = []
        self._offered: set[str] = set()
        self._screen: Screen[object] | None = None
        self._due = False
        self._ready = asyncio.Event()
        shell.piped = not (source and source.isatty())
        writer.on_drained = self._write

    async def run(self) -> None:
        """Until it is cancelled, or its player types Ctrl-D."""
        lines: asyncio.Queue[str | None] = asyncio.Queue()
        wanted = threading.Semaphore()
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._read, args=(loop, lines, wanted), name="keyboard", daemon=True).start()
        try:
            while (line := await lines.get()) is not None:
                await self._ready.wait()
                self._shell.take(lambda screen, line=line: self._hear(screen, line))  # type: ignore[misc]
                await asyncio.sleep(LINE_SECONDS)
                wanted.release()
            if self._shell.piped:
                self._shell.deaf = True
                self.refresh()
                await asyncio.Future()
        finally:
            self._write(last=True)

    def refresh(self) -> None:
        if not self._due:
            self._due = True
            asyncio.get_running_loop().call_soon(self._catch_up)

    def ring(self) -> None:
        if self._sink.isatty():
            self._unwritten.append("\a")

    def tell(self, line: str) -> None:
        self._unwritten.append((printable(line) if self._shell.look.unicode else in_ascii(line)) + "\n")
        del self._unwritten[:-MAX_UNWRITTEN_LINES]
        self.refresh()

    def _hear(self, screen: Screen[object], line: str) -> None:
        if not screen.hear(line) and line:
            self.tell(_("That means nothing here."))
            self._described, self._offered = [], set()

    def _catch_up(self) -> None:
        with self._shell.in_callback():
            self._describe()
        self._due = False
        self._write()

    def _describe(self) -> None:
        shell = self._shell
        shell.before_showing()
        self._ready.clear()
        if shell.screens:
            screen = shell.screens[-1]
            if screen is not self._screen:
                self._screen, self._described = screen, []
            lines = [line for line in (*screen.describe(), screen.plain_prompt()) if line]
            offers = [f"{each.key}: {each.label}" for each in screen.shortcuts() if keys.is_letter(each.key)]
            # Each key is announced once: a screen reader would say the whole list again at every turn.
            if not self._offered.issuperset(offers):
                self._offered.update(offers)
                self.tell(_("Type a letter, then Enter. {keys}").format(keys=", ".join(offers)))
            for line in lines:
                if line not in self._described:
                    self.tell(line)
            self._described = lines
            if not screen.passing:
                self._ready.set()
            if shell.deaf:
                screen.do_without_keys()
            if shell.deaf and screen.needs_a_key():
                if screen.unanswered:
                    raise screen.unanswered
                shell.quit()

    def _write(self, last: bool = False) -> None:
        if self._writer.broken:
            self._shell.quit()
        elif self._unwritten and (last or not self._writer.waiting):
            text, self._unwritten = "".join(self._unwritten), []
            self._writer.submit(lambda: print(text, end="", file=self._sink, flush=True))

    def _read(
        self, loop: asyncio.AbstractEventLoop, lines: "asyncio.Queue[str | None]", wanted: threading.Semaphore
    ) -> None:
        with suppress(RuntimeError):  # The loop is closed.
            with suppress(OSError, ValueError):
                if self._source:
                    # Unbuffered, since Python cannot exit while a thread holds the lock of a buffered stdin.
                    with io.FileIO(self._source.fileno(), closefd=False) as source:
                        encoding = self._source.encoding if self._source.isatty() else "utf-8"
                        while wanted.acquire() and (line := source.readline(MAX_LINE_BYTES)):
                            loop.call_soon_threadsafe(lines.put_nowait, line.decode(encoding, "replace").strip())
            loop.call_soon_threadsafe(lines.put_nowait, None)
