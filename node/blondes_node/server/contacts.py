"""Gets ready for the loss of the host: the keepers' links to each other, and the players' addresses for them."""

from blondes.v1 import game_pb2
from blondes_node.hosting.manager import TableManager
from blondes_node.replication.environment import TICK_SECONDS
from blondes_node.server.environment import SystemEnvironment

# Soon enough after a match starts or a keeper returns, and cheap while one is away.
GREETING_SECONDS = 1.0


class Contacts:
    def __init__(self, manager: TableManager, env: SystemEnvironment) -> None:
        self._manager, self._env = manager, env
        self._hosts = env.discovery.hosts

    def start(self) -> None:
        self._env.links.keepers_of = self._keepers_of
        self._env.tasks.repeat(self._greet_keepers, GREETING_SECONDS)
        self._env.tasks.repeat(self._tell_of_moves, TICK_SECONDS)

    def _greet_keepers(self) -> None:
        """In ordinary play a keeper mostly answers the host's calls, but an election needs its own links."""
        for match_id, replica in self._manager.replicas.items():
            if replica.host and not (replica.hosting or replica.match.over or replica.successor):
                for pin in replica.log.others:
                    self._env.links.greet(pin, match_id)

    def _tell_of_moves(self) -> None:
        moved = self._env.book.moved
        host_moved = self._hosts != self._env.discovery.hosts or self._manager.me in moved
        for table in list(self._manager.tables.values()) if moved or host_moved else ():
            if host_moved or (table.replica and not moved.isdisjoint(table.replica.pins)):
                self._manager.guarded(table.id, table.announce)
        self._hosts = self._env.discovery.hosts
        moved.clear()

    def _keepers_of(self, match_id: str) -> list[game_pb2.Node]:
        replica = self._manager.replicas.get(match_id)
        return [self._manager.node(pin) for pin in replica.pins] if replica else []
