"""Opens the sessions of one person at the keyboard, who keeps her name from one to the next."""

import getpass
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Protocol

from blondes_client.app.session import NodeOptions, Session
from blondes_client.door.door import Door
from blondes_client.home import Preferences
from blondes_client.locale import _
from blondes_node.wire.text import MAX_NAME_CHARACTERS, clean


class Shared(Protocol):
    def lines(self) -> list[str]:
        """What friends with nothing installed are to type."""

    def ssh_line(self, code: str) -> str:
        """For somebody who speaks that language."""


@dataclass
class Opener:
    name: str | None
    interfaces: Sequence[str]
    node: NodeOptions
    preferences: Preferences
    share: Callable[[Door], AbstractAsyncContextManager[Shared]]
    """Lets guests in. It is handed down, since guests are served with the screens that call it."""

    @asynccontextmanager
    async def open(self, *, private: bool = False) -> AsyncIterator[Session]:
        usual = self.preferences.name
        async with Session.open(
            "player", self.name, self.interfaces, node=self.node, default_name=usual or _login_name(), private=private
        ) as session:
            if self.name and self.name != usual:
                self.preferences.name = self.name
            elif usual and not session.name.startswith(usual) and not session.unfinished():
                session.rename(usual)
            self.preferences.save()
            try:
                yield session
            finally:
                self.name = session.name


def _login_name() -> str:
    """Good enough to start with: nobody should have to answer a question before her first card."""
    try:
        login = clean(getpass.getuser())
    except (OSError, KeyError, ImportError):
        login = ""
    return _("Player") if login in ("", "root") else (login[0].upper() + login[1:])[:MAX_NAME_CHARACTERS]
