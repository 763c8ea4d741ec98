"""Opens a laptop to friends with nothing installed: its door, ssh and the kit, together."""

import asyncio
import warnings
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from blondes_client.door.door import Door
from blondes_client.door.listening import listen, port_of
from blondes_client.guests.invitation import Invitation
from blondes_client.guests.ssh.guest import SeatCodes, SshGuest
from blondes_client.guests.ssh.screens import play_as_guest
from blondes_client.home import home_folder
from blondes_client.kit.contents import Kit


@asynccontextmanager
async def sharing(
    door: Door, *, kit: Kit | None = None, ssh_port: int | None = None, http_port: int | None = None
) -> AsyncIterator[Invitation]:
    """ssh guests see the tables that the door's finder does. With no kit given, this machine's is served."""
    # These take long enough to load to hold up a table, and asyncssh warns of old ciphers that we do not offer.
    warnings.filterwarnings("ignore", module="asyncssh")
    for module in ("asyncssh", "blondes_client.guests.web.annex"):
        await asyncio.to_thread(import_module, module)
    from blondes_client.guests.ssh.host_key import alias_of, load_host_key, port_for
    from blondes_client.guests.ssh.server import serve_ssh
    from blondes_client.guests.web.annex import LaptopAnnex

    key, finder = await asyncio.to_thread(load_host_key), door.finder
    codes = SeatCodes(home_folder() / "guests")

    async def game(visitor: str, variables: Mapping[str, str]) -> None:
        await play_as_guest(SshGuest(visitor, finder, codes), environment=variables)

    async with AsyncExitStack() as stack:
        ssh = [stack.enter_context(sock) for sock in listen(finder.discovery.chosen, ssh_port, [port_for(key)])]
        downloads = stack.enter_context(TemporaryDirectory(prefix="blondes-", ignore_cleanup_errors=True))
        invitation = Invitation(door, port_of(ssh), alias_of(key), kit or Kit.find())
        await stack.enter_async_context(door.inviting(http_port))
        door.annex = LaptopAnnex(invitation, Path(downloads))
        await stack.enter_async_context(serve_ssh(ssh, key, game))
        yield invitation
