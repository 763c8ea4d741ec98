"""Her own machine, for as long as one session lasts: its node, its ssh guests, and its sleep."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from blondes_client.app.keep_awake import keep_awake
from blondes_client.app.network_prompt import prompt_to_explain, prompt_was_explained
from blondes_client.app.opener import Opener, Shared
from blondes_client.app.session import Session
from blondes_client.locale.formality import _
from blondes_client.tui.screens.dialogs import tell
from blondes_client.tui.shell import Shell


class Laptop:
    def __init__(self, opener: Opener, session: Session, stack: AsyncExitStack) -> None:
        self.session, self.private = session, session.private
        self.offer: Shared | None = None
        """Set once she has invited friends."""
        self._opener, self._door = opener, AsyncExitStack()
        stack.push_async_callback(self._door.aclose)
        self._sharing = asyncio.Lock()

    @property
    def pin(self) -> str:
        return self.session.finder.discovery.pin

    async def share(self) -> Shared:
        async with self._sharing:
            if self.offer is None:
                self.offer = await self._door.enter_async_context(self._opener.share(self.session.finder))
            return self.offer

    async def stop_sharing(self) -> None:
        async with self._sharing:
            self.offer = None
            await self._door.aclose()

    async def stay_awake(self, warn: Callable[[str], None]) -> None:
        """Until it is cancelled."""
        async with keep_awake() as warning:
            if warning:
                warn(warning)
            await asyncio.Future()


@asynccontextmanager
async def open_laptop(shell: Shell, opener: Opener, *, private: bool = False) -> AsyncIterator[Laptop]:
    if not private and (text := prompt_to_explain(shell.preferences, opener.interfaces)):
        if shell.plain:
            shell.front.tell(text)
        else:
            await tell(shell, _("Before the game looks for friends"), text)
        prompt_was_explained(shell.preferences)
    async with AsyncExitStack() as stack:
        yield Laptop(opener, await stack.enter_async_context(opener.open(private=private)), stack)
