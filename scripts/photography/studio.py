"""Starts players in pseudo-terminals, and photographs their screens."""

import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from photography.window import photograph
from tests.support.terminal import Terminal

SIZE = (120, 31)


class Studio:
    def __init__(self, stack: ExitStack, folder: Path) -> None:
        self._stack, self._folder = stack, folder
        self._homes = stack.enter_context(tempfile.TemporaryDirectory())

    def start(self, name: str, *arguments: str, prefix: Sequence[str] = ()) -> Terminal:
        """On loopback, or on the machine that the prefix leads to."""
        home = Path(tempfile.mkdtemp(dir=self._homes))
        (home / "settings.toml").write_text("guide = false")
        flags = ("--name", name, "--lang", "en", *(() if prefix else ("--interface", "127.0.0.1")))
        player = Terminal(*arguments, *flags, home=home, prefix=prefix, size=SIZE, env={"COLORTERM": "truecolor"})
        self._stack.callback(player.close)
        return player

    def take(self, player: Terminal, name: str) -> None:
        time.sleep(0.3)
        player.wait_for("Les blondes")
        photograph(player.screen, self._folder / f"{name}.png")
        print(self._folder / f"{name}.png")
