"""Her own machine, for as long as one session lasts: its node and its ssh guests."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from blondes_client.app.network_prompt import prompt_to_explain, prompt_was_explained
from blondes_client.app.opener import Opener, Shared
from blondes_client.app.session import Session
from blondes_client.locale.formality import _
from blondes_client.tui.screens.dialogs import tell
from blondes_client.tui.shell import Shell


class Laptop:
    """An open session, and the servers through which her guests come once she has invited them."""

    def __init__(self, opener: Opener, session: Session, servers: AsyncExitStack) -> None:
        self.session = session
        self.invitation: Shared | None = None
        """Set once she has invited friends."""
        self._opener, self._servers = opener, servers
        self._sharing = asyncio.Lock()

    @property
    def pin(self) -> str:
        return self.session.finder.discovery.pin

    async def share(self) -> Shared:
        async with self._sharing:
            if self.invitation is None:
                self.invitation = await self._servers.enter_async_context(self._opener.share(self.session.door))
            return self.invitation

    async def stop_sharing(self) -> None:
        async with self._sharing:
            self.invitation = None
            await self._servers.aclose()


@asynccontextmanager
async def open_laptop(shell: Shell, opener: Opener, *, private: bool = False) -> AsyncIterator[Laptop]:
    if not private and (text := prompt_to_explain(shell.preferences, opener.interfaces)):
        if shell.plain:
            shell.front.tell(text)
        else:
            await tell(shell, _("Before the game looks for friends"), text)
        prompt_was_explained(shell.preferences)
    async with opener.open(private=private) as session, AsyncExitStack() as servers:
        yield Laptop(opener, session, servers)
