"""Tokens that were killed at a table with no entry to say so. Every keeper stores them, since any may host next."""

import math
from collections.abc import Iterable

from blondes.v1 import keeper_pb2 as pb
from blondes_node.replication.log import Log

# A keeper that has gone home never answers.
RETELL_SECONDS = 2.0


class Removals:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._untold: dict[str, set[bytes]] = {}
        self._told_at = -math.inf

    def add(self, token_hash: bytes, now: float) -> None:
        self._log.store_removed([token_hash])
        for pin in self._log.others:
            self._untold.setdefault(pin, set()).add(token_hash)
        self._tell(now)

    def tick(self, now: float) -> None:
        if self._untold and now - self._told_at > RETELL_SECONDS:
            self._tell(now)

    def receive(self, sender: str, removed: pb.Removed) -> None:
        if removed.stored:
            self._untold.get(sender, set()).difference_update(removed.token_hashes)
        else:
            self._log.store_removed(removed.token_hashes)
            self._log.send(sender, _message(removed.token_hashes, stored=True))

    def _tell(self, now: float) -> None:
        self._told_at, self._untold = now, {pin: hashes for pin, hashes in self._untold.items() if hashes}
        for pin, hashes in self._untold.items():
            self._log.send(pin, _message(hashes))


def _message(token_hashes: Iterable[bytes], stored: bool = False) -> pb.KeeperMessage:
    return pb.KeeperMessage(removed=pb.Removed(token_hashes=sorted(token_hashes), stored=stored))
