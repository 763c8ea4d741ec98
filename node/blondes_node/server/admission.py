"""Join: who gets a place, and whose node may become a keeper."""

import asyncio
import re

from blondes.v1 import table_pb2 as pb
from blondes_node.evening import reception
from blondes_node.evening.evening import Evening
from blondes_node.hosting.manager import TableManager
from blondes_node.match.features import lacking
from blondes_node.runtime.token_bucket import TokenBucket
from blondes_node.server.environment import SystemEnvironment
from blondes_node.server.seating import Seating
from blondes_node.table.order import check_entry, is_ticket
from blondes_node.table.passphrase import is_right
from blondes_node.table.roster import OfferedNode, Traits, hash_token, person_with
from blondes_node.table.table import Table
from blondes_node.wire.addresses import Address, ip_of
from blondes_node.wire.identity import public_key
from blondes_node.wire.pin import pin_of
from blondes_node.wire.refusal import Refused, too_many
from blondes_node.wire.shares import origin_of
from blondes_node.wire.text import MAX_NAME_CHARACTERS, MAX_PASSPHRASE_CHARACTERS, clean

TOKEN = re.compile(r"[!-~]{22,128}")
# Room for typing mistakes; after that, twelve guesses a minute from one address.
GUESS_BURST, GUESSES_A_SECOND = 5, 0.2
# Ours has under 400. Each keeper's goes into the journal.
MAX_CERTIFICATE_BYTES = 1024
# Far more than any version will have. Each player's go into the journal too.
MAX_FEATURES = MAX_FEATURE_CHARACTERS = 64


class Admission:
    def __init__(self, manager: TableManager, env: SystemEnvironment, local_keepers: bool) -> None:
        self._manager = manager
        self._env = env
        self._local_keepers = local_keepers
        self.evening: Evening | None = None
        self._seating = Seating(manager)
        self._guesses = TokenBucket(GUESS_BURST, GUESSES_A_SECOND, too_many("wrong passphrases or tickets"))
        # scrypt takes 16 MB and a core, so guesses are checked one at a time.
        self._checking = asyncio.Lock()

    def table(self, key: str) -> Table:
        """The table with that id or number. Raises Refused."""
        manager = self._manager
        table = manager.tables.get(key)
        if table is None and key.isascii() and key.isdigit() and len(key) < 7:
            table = next((each for each in manager.listed() if each.number == int(key)), None)
        if table and table.open:
            return table
        raise Refused(pb.REASON_NOT_HOST if table or manager.latest(key) else pb.REASON_NO_SUCH_TABLE)

    async def join(self, request: pb.JoinRequest, host: str) -> pb.JoinResponse:
        """`host` is the IP address that she calls from."""
        if not TOKEN.fullmatch(request.token):
            raise Refused(pb.REASON_MALFORMED, "a token is 22 to 128 printable ASCII characters, with no space")
        if len(request.features) > MAX_FEATURES or any(len(each) > MAX_FEATURE_CHARACTERS for each in request.features):
            raise Refused(
                pb.REASON_MALFORMED, f"at most {MAX_FEATURES} features of {MAX_FEATURE_CHARACTERS} characters"
            )
        offer = self._offer(request.keeper, host) if request.HasField("keeper") else None
        token_hash, name = hash_token(request.token), clean(request.name[: 4 * MAX_NAME_CHARACTERS])
        traits = Traits(request.sleeps, request.moves, person_with(request.player_key))
        table = self._choose(request, token_hash)
        evening = self._evening_of(table)
        if evening and (before := evening.remembered(token_hash)):
            name, traits = before.name, traits._replace(person=before.person)
        elif not table.roster.holder_of(token_hash):
            if not 0 < len(name) <= MAX_NAME_CHARACTERS or len(request.name) > 4 * MAX_NAME_CHARACTERS:
                raise Refused(pb.REASON_MALFORMED, f"a name has from 1 to {MAX_NAME_CHARACTERS} characters")
            if not (evening and token_hash == evening.record.organiser):
                table = await self._vet(table, request, token_hash, name, traits, host)
        if not table.roster.holder_of(token_hash):
            if evening:
                name = reception.name_for(evening, name, traits)
                table = table if request.spectator else reception.table_for(evening, table, traits, host)
            if not lacking(table.features, request.features):
                self._seating.make_room(table, host, request.spectator)
        viewer = table.join(name, token_hash, request.spectator, request.features, offer, traits)
        viewer.host = host
        if offer and offer.machine and offer.pin != self._manager.me:
            self._env.book.hint(offer.pin, [str(Address(host, request.keeper.port)), *request.keeper.addresses])
            self._env.links.call_back(offer.pin, lambda answered: setattr(offer, "unreachable", not answered))
        self._manager.guarded(table.id, table.advance)
        return pb.JoinResponse(table_id=table.id, viewer_id=viewer.id, name=viewer.name, spectator=viewer.spectator)

    def elsewhere(self, table: Table, token_hash: bytes) -> Table | None:
        """The other table of its party at which that token now is. Raises Refused if it is dead at any."""
        evening = self._evening_of(table)
        return reception.table_of(evening, token_hash) if evening else None

    def _evening_of(self, table: Table) -> Evening | None:
        return self.evening if self.evening and table.policy in self.evening.hall.policies else None

    async def _vet(
        self, table: Table, request: pb.JoinRequest, token_hash: bytes, name: str, traits: Traits, host: str
    ) -> Table:
        """Raises Refused unless this newcomer may come in."""
        check_entry(table.plan.order, token_hash, name, traits.person, host)
        if request.ticket:
            self._check_ticket(table, request.ticket, origin_of(host))
        elif table.plan.passphrase:
            # First, so that nobody goes to ask for a passphrase in vain.
            table.check_features(request.features)
            await self._check_passphrase(table, request.passphrase, origin_of(host))
            # Anything may have happened meanwhile. One host's tables share their passphrase.
            return self._choose(request, token_hash, like=table)
        return table

    def _choose(self, request: pb.JoinRequest, token_hash: bytes, like: Table | None = None) -> Table:
        table = self._named(request, token_hash, like)
        return self.elsewhere(table, token_hash) or table

    def _named(self, request: pb.JoinRequest, token_hash: bytes, like: Table | None) -> Table:
        if request.table:
            table = self.table(request.table)
            if like and table.plan.passphrase != like.plan.passphrase:
                raise Refused(pb.REASON_NOT_HOST)
            return table
        tables = [each for each in self._manager.listed() if not like or each.plan.passphrase == like.plan.passphrase]
        if not tables:
            raise Refused(pb.REASON_NO_SUCH_TABLE)
        own = (each for each in tables if each.roster.holder_of(token_hash))
        # Of those that would have her, the fullest first, so that matches start.
        return next(own, None) or min(
            tables,
            key=lambda each: (bool(lacking(each.features, request.features)), not each.free_seats, each.free_seats),
        )

    def _check_ticket(self, table: Table, ticket: str, origin: str) -> None:
        self._guesses.check(origin, self._env.now())
        if not is_ticket(ticket, table.plan.order):
            self._guesses.spend(origin, self._env.now())
            raise Refused(pb.REASON_WRONG_TICKET, "that is not this table's ticket, or no longer")

    async def _check_passphrase(self, table: Table, passphrase: str, origin: str) -> None:
        assert table.plan.passphrase
        if len(passphrase) > MAX_PASSPHRASE_CHARACTERS:
            raise Refused(pb.REASON_MALFORMED, f"a passphrase has at most {MAX_PASSPHRASE_CHARACTERS} characters")
        if not passphrase:
            raise Refused(pb.REASON_WRONG_PASSPHRASE, "this table has a passphrase")
        self._guesses.check(origin, self._env.now())
        async with self._checking:
            self._guesses.check(origin, self._env.now())
            # Shielded, or hanging up would make a guess free.
            if not await asyncio.shield(self._guess(table, passphrase, origin)):
                raise Refused(pb.REASON_WRONG_PASSPHRASE)

    async def _guess(self, table: Table, passphrase: str, origin: str) -> bool:
        assert table.plan.passphrase
        self._guesses.spend(origin, self._env.now())
        if right := await asyncio.to_thread(is_right, passphrase, table.plan.passphrase):
            self._guesses.refund(origin)
        return right

    def _offer(self, keeper: pb.KeeperOffer, host: str) -> OfferedNode:
        sound = len(keeper.certificate) <= MAX_CERTIFICATE_BYTES and public_key(keeper.certificate)
        if not sound or not 0 < keeper.port < 2**16:
            raise Refused(pb.REASON_MALFORMED, "a keeper has a port, and a certificate with a P-256 key")
        pin, ip = pin_of(keeper.certificate), ip_of(host)
        here = ip is None or ip.is_loopback or host in self._env.discovery.hosts
        return OfferedNode(
            keeper.certificate, pin, pin if self._local_keepers else "" if here else host, frozenset(keeper.features)
        )
