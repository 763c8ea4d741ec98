"""zeroconf on one fixed set of interfaces. It does not notice new ones, so a change of network makes another."""

import asyncio
import contextlib
import secrets
import socket
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

from zeroconf import (  # type: ignore[attr-defined]  # Public, but left out of its __all__.
    DNSOutgoing,
    DNSQuestion,
    DNSQuestionType,
    Error,
    ServiceStateChange,
    Zeroconf,
    current_time_millis,
)
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from blondes_node.discovery.advertisement import SERVICE_TYPE, Advertisement, Sighting, read_sighting
from blondes_node.runtime.tasks import Tasks
from blondes_node.wire.addresses import Interface, ip_of
from blondes_node.wire.shares import may_take_another, origin_of

# An answer usually brings all its records at once. These bound the asking for those that did not.
RESOLVE_MILLISECONDS = 3000
MAX_RESOLVING = 32

_PTR, _IN, _QUERY = 12, 1, 0
_IP_MULTICAST_ALL = 49


class Mdns:
    """Raises OSError where multicast sockets cannot be had. `on_sighting` gets None for an instance that has left.

    A `direct` one asks from a port of its own. It hears only the answers to that, which come at once and by unicast.
    """

    def __init__(
        self, interfaces: Sequence[Interface], on_sighting: Callable[[str, Sighting | None], None], direct: bool = False
    ) -> None:
        self._hosts = [interface.host for interface in interfaces]
        self._on_sighting = on_sighting
        self._instance = secrets.token_hex(8)
        self._announcing: asyncio.Future[object] | None = None
        self._resolving: dict[str, str] = {}
        """The origin of each instance that is being asked about."""
        self._tasks = Tasks()
        # A group is joined once for each adapter and family, however many addresses it has.
        links = {(i.number, i.address.version): i.host for i in reversed(interfaces) if i.host != "::1"}
        try:
            self._zeroconf = AsyncZeroconf(interfaces=list(links.values()), unicast=direct)
        except (RuntimeError, Error) as error:
            raise OSError(str(error)) from error
        # Answers by unicast would reach only one of the nodes on a machine.
        self._browser = AsyncServiceBrowser(
            self._zeroconf.zeroconf, SERVICE_TYPE, handlers=[self._changed], question_type=DNSQuestionType.QM
        )

    async def started(self) -> None:
        await self._zeroconf.zeroconf.async_wait_for_start()
        if sys.platform == "linux":
            # Otherwise Linux also delivers what other programs asked for on interfaces that were not chosen.
            for reader in self._zeroconf.zeroconf.engine.readers:
                with contextlib.suppress(OSError):
                    reader.transport.get_extra_info("socket").setsockopt(socket.IPPROTO_IP, _IP_MULTICAST_ALL, 0)

    async def announce(self, advertisement: Advertisement) -> None:
        info = AsyncServiceInfo(
            SERVICE_TYPE,
            f"{self._instance}.{SERVICE_TYPE}",
            port=advertisement.port,
            properties=advertisement.txt(),
            server=f"blondes-{self._instance}.local.",
            parsed_addresses=self._hosts,
        )
        if self._announcing is None:
            # The name is random, so the second spent checking that it is free would be wasted.
            repeats = await self._zeroconf.async_register_service(info, cooperating_responders=True)
        else:
            self._announcing.cancel()
            repeats = await self._zeroconf.async_update_service(info)
        self._announcing = self._tasks.start(asyncio.wait_for(repeats, None))  # noqa: TID251  # No time-out: it only waits.

    def ask(self) -> None:
        """The browser soon stops asking, and Wi-Fi loses announcements. Only nodes that are not yet known answer."""
        zeroconf, now = self._zeroconf.zeroconf, current_time_millis()
        # With an id, since a node ignores a packet that it has just had from somebody else.
        query = DNSOutgoing(_QUERY, multicast=not self._zeroconf.zeroconf.unicast, id_=secrets.randbits(16))
        query.add_question(DNSQuestion(SERVICE_TYPE, _PTR, _IN))
        for known in zeroconf.cache.get_all_by_details(SERVICE_TYPE, _PTR, _IN):
            query.add_answer_at_time(known, now)
        zeroconf.async_send(query)

    async def close(self) -> None:
        self._tasks.cancel()
        await self._browser.async_cancel()
        # One goodbye, not zeroconf's three with pauses between: nobody lists a node that does not answer anyway.
        if goodbye := self._zeroconf.zeroconf.generate_unregister_all_services():
            self._zeroconf.zeroconf.async_send(goodbye)
        await self._zeroconf.async_close()

    def _changed(self, zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange) -> None:
        if state_change is ServiceStateChange.Removed:
            self._on_sighting(name, None)
            return
        try:
            info = AsyncServiceInfo(SERVICE_TYPE, name)
        except Error:
            return
        sender = self._sender()
        if info.load_from_cache(zeroconf) and info.properties:
            self._report(info, sender)
            return
        held = list(self._resolving.values()).count(origin_of(sender))
        if name not in self._resolving and may_take_another(held, MAX_RESOLVING - len(self._resolving)):
            self._resolving[name] = origin_of(sender)
            self._tasks.start(self._resolve(name, info, sender))

    def _sender(self) -> str:
        """That of the packet being read. zeroconf calls its handlers meanwhile, but does not pass it on."""
        latest = max(self._zeroconf.zeroconf.engine.protocols, key=lambda each: each.last_time, default=None)
        source = latest and latest.last_message and latest.last_message.source
        return str(ip_of(source[0]) or "") if source else ""

    async def _resolve(self, name: str, info: AsyncServiceInfo, sender: str) -> None:
        try:
            with contextlib.suppress(Error):
                if await info.async_request(self._zeroconf.zeroconf, RESOLVE_MILLISECONDS, DNSQuestionType.QM):
                    self._report(info, sender)
        finally:
            del self._resolving[name]

    def _report(self, info: AsyncServiceInfo, sender: str) -> None:
        sighting = read_sighting(info.properties, info.parsed_addresses(), info.port or 0)
        self._on_sighting(info.name, sighting and replace(sighting, sender=sender))
