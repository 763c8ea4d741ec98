"""Who may come in and speak: a table's ticket, its lock, and those who are muted or barred."""

import base64
import hashlib
import hmac
import secrets
from collections.abc import Callable, Iterable

from blondes.v1 import table_pb2 as pb
from blondes.v1.journal_pb2 import Order
from blondes_node.table.roster import Viewer
from blondes_node.wire.refusal import Refused
from blondes_node.wire.text import same_key

# Eight letters keep the QR code small enough for a terminal. Guesses are limited, as for a passphrase.
_TICKET_BYTES = 5
# Each goes into the journal. The oldest are forgotten.
MAX_MARKS = 64


def new_ticket(random_bytes: Callable[[int], bytes] = secrets.token_bytes) -> str:
    return base64.b32encode(random_bytes(_TICKET_BYTES)).decode().lower()


def is_ticket(shown: str, order: Order) -> bool:
    return hmac.compare_digest(shown.encode(), order.ticket.encode())


def amended(order: Order, **changes: object) -> Order:
    fields = {field.name: value for field, value in order.ListFields()} | changes
    return Order(**fields)  # type: ignore[arg-type]


def check_entry(order: Order, token_hash: bytes, name: str, person: str, host: str) -> None:
    """Raises Refused unless this newcomer may come in."""
    if not {_mark("name", same_key(name)), _mark("person", person), _mark("host", host)}.isdisjoint(order.barred):
        raise Refused(pb.REASON_REMOVED, "the owner has barred this person")
    if order.locked and token_hash not in order.watching:
        raise Refused(pb.REASON_LOCKED)


def barring(order: Order, viewer: Viewer, others: Iterable[Viewer], is_here: bool) -> Order:
    """Her address is barred unless that would keep others out too. `is_here` says that it is the host's own."""
    shared = is_here or not viewer.host or any(each.host == viewer.host for each in others if each is not viewer)
    marks = [_mark("name", same_key(viewer.name)) if shared else _mark("host", viewer.host)]
    marks += [_mark("person", viewer.person)] if viewer.person else []
    return amended(order, barred=[*order.barred, *marks][-MAX_MARKS:])


def is_muted(order: Order, viewer: Viewer) -> bool:
    return bool(order.muted) and _voice(viewer) in order.muted


def muting(order: Order, viewer: Viewer, muted: bool) -> Order:
    others = [each for each in order.muted if each != _voice(viewer)]
    return amended(order, muted=[*others, *[_voice(viewer)] * muted][-MAX_MARKS:])


def _voice(viewer: Viewer) -> bytes:
    """Leaving and joining again gives her a new id and token, so those would not do."""
    return _mark("person", viewer.person) if viewer.person else _mark("name", same_key(viewer.name))


def _mark(kind: str, value: str) -> bytes:
    return hashlib.sha256(f"{kind} {value}".encode()).digest()[:12]
