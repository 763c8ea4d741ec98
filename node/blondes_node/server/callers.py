"""Who is calling. A door calls for many phones, and each is counted at its own address."""

from urllib.parse import quote

import grpc

from blondes_node.hosting.manager import TableManager
from blondes_node.wire.addresses import Address, peer_host, usable_hints
from blondes_node.wire.refusal import FOR_KEY, TABLE_KEY

Context = grpc.aio.ServicerContext[bytes, bytes]


def metadata_of(context: Context) -> dict[str, str]:
    return {key: value for key, value in context.invocation_metadata() or () if isinstance(value, str)}


class Callers:
    def __init__(self, manager: TableManager) -> None:
        self._manager = manager

    def peer(self, context: Context) -> str:
        """gRPC's name for the connection, or one like it for the phone that a door calls for."""
        peer, metadata = context.peer(), metadata_of(context)
        if FOR_KEY in metadata and self._may_be_a_door(peer_host(peer), metadata.get(TABLE_KEY, "")):
            for phone in usable_hints([metadata[FOR_KEY]]):
                return f"door:{quote(phone, safe=':')}"
        return peer

    def _may_be_a_door(self, host: str, table_id: str) -> bool:
        """A stranger could name any address, so only this machine and the table's nodes are believed."""
        if self._manager.env.is_here(host):
            return True
        if not (table := self._manager.tables.get(table_id)):
            return False
        if any(human.offer and human.host == host for human in table.roster.humans):
            return True
        keepers = table.replica.pins if table.replica else ()
        return any(Address.parse(each).host == host for pin in keepers for each in self._manager.env.addresses(pin)[:1])
