"""Opens sessions for the screens, as the command line asks."""

import argparse
import getpass
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from blondes.v1 import game_pb2
from blondes_client.app.session import Session
from blondes_client.home import Preferences
from blondes_client.locale import _
from blondes_client.sdk.seats import Seat
from blondes_client.tui import session as needs
from blondes_node.wire.text import MAX_NAME_CHARACTERS, clean


class SessionOpener:
    def __init__(self, args: argparse.Namespace, preferences: Preferences) -> None:
        self.interfaces: list[str] = args.interfaces
        self._args, self._preferences = args, preferences
        self._name: str | None = getattr(args, "name", None)
        self._session: Session | None = None

    @asynccontextmanager
    async def open(self, *, private: bool = False) -> AsyncIterator[needs.Session]:
        args = self._args
        async with Session.open(
            "player",
            self._name,
            self.interfaces,
            port=getattr(args, "port", None),
            plaintext=getattr(args, "plaintext", False),
            local_keepers=getattr(args, "local_keepers", False),
            default_name=self._preferences.name or _login_name(),
            private=private,
        ) as session:
            if self._name and self._name != self._preferences.name:
                self._preferences.name = self._name
            elif (usual := self._preferences.name) and not session.name.startswith(usual) and not session.unfinished():
                session.rename(usual)
            self._preferences.save()
            self._session = session
            try:
                yield session
            finally:
                # The next session of this run is the same player, whatever she has renamed herself.
                self._name = session.name

    def settings_of(self, seat: Seat) -> game_pb2.Settings | None:
        node = self._session.node if self._session else None
        replica = node.manager.latest(seat.table_id) if node else None
        return replica.match.opening.settings if replica else None

    def share(self, session: needs.Session) -> AbstractAsyncContextManager[needs.Offer]:
        from blondes_client.guests.sharing import sharing

        return sharing(session.finder, self.interfaces)


def _login_name() -> str:
    """Good enough to start with: nobody should have to answer a question before her first card."""
    try:
        login = clean(getpass.getuser())
    except (OSError, KeyError, ImportError):
        login = ""
    return _("Player") if login in ("", "root") else (login[0].upper() + login[1:])[:MAX_NAME_CHARACTERS]
