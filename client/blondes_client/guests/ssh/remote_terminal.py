"""A prompt_toolkit terminal whose keyboard and screen are at the other end of a connection."""

import asyncio
import io
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO, cast

from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import DummyInput
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.output.vt100 import Vt100_Output

# The guest chooses her size, and this laptop pays for drawing it. This fills a large monitor.
MAX_SIZE = Size(rows=100, columns=300)
USUAL_SIZE = Size(rows=24, columns=80)
# Room for a pasted chat line or a held key. The rest is dropped, since the host's table runs in this process.
MAX_TYPED_CHARACTERS_A_SECOND = 1000
MAX_UNREAD_KEYS = 2000
MAX_PASTE_CHARACTERS = 4000
# The parser's work grows with the square of a sequence's length. The longest real one is a mouse's, of 14.
MAX_SEQUENCE_CHARACTERS = 16


class RemoteTerminal:
    def __init__(self, send: Callable[[str], None], kind: str) -> None:
        self._size = USUAL_SIZE
        self._keyboard = _Keyboard()
        self._output = Vt100_Output(cast(TextIO, _Sink(send)), lambda: self._size, term=kind, enable_cpr=False)

    def resize(self, columns: int, rows: int) -> None:
        """The application polls the size, so nothing needs telling."""
        self._size = Size(
            min(rows or USUAL_SIZE.rows, MAX_SIZE.rows), min(columns or USUAL_SIZE.columns, MAX_SIZE.columns)
        )

    def type(self, text: str) -> None:
        self._keyboard.feed(text)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Applications started in this block run on this terminal."""
        try:
            with create_app_session(self._keyboard, self._output):
                yield
        finally:
            clear_typeahead(self._keyboard)


class _Sink(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send

    def write(self, text: str) -> int:
        # No terminal driver stands in between to add the carriage returns.
        self._send(re.sub(r"\r?\n", "\r\n", text))
        return len(text)


class _Keyboard(DummyInput):
    """prompt_toolkit's own pipe input would block the whole event loop once a guest had filled the pipe."""

    def __init__(self) -> None:
        self._keys: list[KeyPress] = []
        self._parser = Vt100Parser(self._keys.append)
        self._wake: Callable[[], None] = lambda: None
        self._second, self._typed = 0, 0
        self._in_sequence = self._since_a_key = 0

    def feed(self, text: str) -> None:
        if (second := int(time.monotonic())) != self._second:
            self._second, self._typed = second, 0
        kept = text[: MAX_TYPED_CHARACTERS_A_SECOND - self._typed]
        self._typed += len(kept)
        unread = len(self._keys)
        self._parser.feed("".join(filter(self._fits, kept)))
        self._since_a_key = self._since_a_key + len(kept) if len(self._keys) == unread else 0
        # A paste whose end was dropped, or never comes, would swallow every later key.
        if len(kept) < len(text) or self._since_a_key > MAX_PASTE_CHARACTERS:
            self._parser.reset()
            self._since_a_key = 0
        del self._keys[MAX_UNREAD_KEYS:]
        self._wake()

    def _fits(self, character: str) -> bool:
        goes_on = self._in_sequence and (character.isdigit() or character in "[<;")
        self._in_sequence = self._in_sequence + 1 if goes_on else int(character == "\x1b")
        return self._in_sequence <= MAX_SEQUENCE_CHARACTERS

    def read_keys(self) -> list[KeyPress]:
        keys = self._keys.copy()
        self._keys.clear()
        return keys

    def flush_keys(self) -> list[KeyPress]:
        self._parser.flush()
        return self.read_keys()

    def typeahead_hash(self) -> str:
        return f"remote-{id(self)}"

    @property
    def closed(self) -> bool:
        return False

    @contextmanager
    def attach(self, input_ready_callback: Callable[[], None]) -> Iterator[None]:
        before, self._wake = self._wake, input_ready_callback
        asyncio.get_running_loop().call_soon(lambda: self._wake())
        try:
            yield
        finally:
            self._wake = before
