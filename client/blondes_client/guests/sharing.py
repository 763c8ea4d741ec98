"""Starting and stopping the two servers together."""

import asyncio
import warnings
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module

from blondes_client.guests.invitation import Invitation
from blondes_client.guests.listening import listen, port_of
from blondes_client.guests.ssh.guest import SeatCodes, SshGuest
from blondes_client.guests.ssh.screens import play_as_guest
from blondes_client.guests.web.server import serve_web
from blondes_client.home import home_folder
from blondes_client.kit.contents import Kit
from blondes_client.sdk.finder import Finder

# Easy to say aloud and to type.
HTTP_PORTS = (8000, 8080, 8888)


@asynccontextmanager
async def sharing(
    finder: Finder,
    *,
    kit: Kit | None = None,
    ssh_port: int | None = None,
    http_port: int | None = None,
) -> AsyncIterator[Invitation]:
    """Guests come in where `finder` looks, and see its tables. With no kit given, this machine's is served."""
    # asyncssh takes long enough to load to hold up a table, and warns of old ciphers that we do not offer.
    warnings.filterwarnings("ignore", module="asyncssh")
    await asyncio.to_thread(import_module, "asyncssh")
    from blondes_client.guests.ssh.host_key import alias_of, load_host_key, port_for
    from blondes_client.guests.ssh.server import serve_ssh

    key, interfaces = await asyncio.to_thread(load_host_key), finder.discovery.chosen
    codes = SeatCodes(home_folder() / "guests")

    async def game(visitor: str, variables: Mapping[str, str]) -> None:
        await play_as_guest(SshGuest(visitor, finder, codes), environment=variables)

    async with AsyncExitStack() as stack:
        ssh = [stack.enter_context(sock) for sock in listen(interfaces, ssh_port, [port_for(key)])]
        web = [stack.enter_context(sock) for sock in listen(interfaces, http_port, HTTP_PORTS)]
        kit = kit or Kit.find()
        invitation = Invitation(lambda: finder.discovery.hosts, port_of(ssh), alias_of(key), port_of(web), kit)
        await stack.enter_async_context(serve_web(web, invitation))
        await stack.enter_async_context(serve_ssh(ssh, key, game))
        yield invitation
