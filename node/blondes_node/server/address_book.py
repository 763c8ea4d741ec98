"""Where other nodes may be. Addresses are only hints: a node is known by its pin."""

from collections.abc import Callable, Iterable
from typing import Protocol

from blondes_node.wire.addresses import MAX_ADDRESSES, usable_hints

# The players of several hundred tables.
MAX_NODES = 4096


class Surroundings(Protocol):
    """What discovery knows of the networks that this machine is on."""

    hosts: list[str]

    def addresses(self, pin: str) -> list[str]: ...

    def within_reach(self, addresses: Iterable[str]) -> list[str]: ...


class AddressBook:
    def __init__(self, discovery: Surroundings) -> None:
        self._discovery = discovery
        self._known: dict[str, list[str]] = {}
        self._door_ports: dict[str, int] = {}
        self.moved: set[str] = set()
        """The pins whose addresses or doors have changed, until whoever tells the players clears it."""
        self.on_sign_of_life: Callable[[str], None] = lambda pin: None

    def addresses(self, pin: str) -> list[str]:
        known = self._known.get(pin, [])
        return list(dict.fromkeys([*known[:1], *self._discovery.addresses(pin), *known]))[:MAX_ADDRESSES]

    def door_port(self, pin: str) -> int:
        """0 if that node has no door open."""
        return self._door_ports.get(pin, 0)

    def note_door(self, pin: str, port: int) -> None:
        if port != self.door_port(pin) and port < 2**16:
            self._door_ports[pin] = port
            self.moved.add(pin)

    def met(self, pin: str, address: str) -> None:
        """The node has just called from there."""
        self.on_sign_of_life(pin)
        if self._known.get(pin, [])[:1] != [address]:
            self._keep(pin, [*usable_hints([address]), *self._known.get(pin, [])])

    def hint(self, pin: str, addresses: Iterable[str]) -> None:
        """Somebody thinks that the node is there. Fresh hints push out stale ones, but never where it last was."""
        known = self._known.get(pin, [])
        new = [each for each in self._discovery.within_reach(usable_hints(addresses)) if each not in known]
        if new:
            self._keep(pin, [*known[:1], *new, *known])

    def _keep(self, pin: str, addresses: list[str]) -> None:
        self._known.pop(pin, None)
        self._known[pin] = list(dict.fromkeys(addresses))[:MAX_ADDRESSES]
        if len(self._known) > MAX_NODES:
            del self._known[oldest := next(iter(self._known))]
            self._door_ports.pop(oldest, None)
        self.moved.add(pin)
