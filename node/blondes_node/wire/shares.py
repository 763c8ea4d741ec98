"""How what a machine has to give is shared among the addresses that ask for it."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from ipaddress import IPv6Network
from typing import TypeVar

from blondes_node.wire.addresses import ip_of

Item = TypeVar("Item")


@lru_cache(maxsize=1024)
def origin_of(host: str) -> str:
    """What counts as one address. In IPv6 that is a whole /64, where a machine takes as many as it likes."""
    ip = ip_of(host)
    if ip is None:
        return host
    return str(ip if ip.version == 4 else IPv6Network((int(ip), 64), strict=False))


def may_take_another(held: int, free: int) -> bool:
    """An address may take three quarters of what the others leave: enough for a class behind it, and never all."""
    return held < 3 * free


def in_turns(items: Iterable[Item], host_of: Callable[[Item], str]) -> list[Item]:
    """Each address's first item, then each one's second, and so on. The last belong to whoever has the most.

    A whole /64 takes its turn as one address, and its own addresses take theirs within it.
    """
    listed = list(items)
    hosts = [host_of(item) for item in listed]
    order = list(range(len(listed)))
    for owners in (hosts, [origin_of(host) for host in hosts]):
        turns: Counter[str] = Counter()
        ranked = []
        for index in order:
            turns[owners[index]] += 1
            ranked.append((turns[owners[index]], index))
        order = [index for _turn, index in sorted(ranked)]
    return [listed[index] for index in order]
