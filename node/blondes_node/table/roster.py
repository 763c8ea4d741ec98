"""Who is at a table: players, house bots and spectators."""

import hashlib
import math
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from blondes.v1 import journal_pb2
from blondes.v1 import table_pb2 as pb
from blondes_node.match.match import Match
from blondes_node.table.stream import Stream
from blondes_node.wire.refusal import Refused
from blondes_node.wire.text import same_key, unique_name

# Long enough to restart a program or to walk back into range, short enough that nobody leaves the room.
AWAY_SECONDS = 20.0
# A phone that stays locked through a dinner keeps its place. One that has gone home does not keep it all night.
ASLEEP_SECONDS = 1800.0
# Every update is sent to each of them.
MAX_SPECTATORS = 32
# Dead tokens go into the next match's first entry. An older one is merely unknown.
MAX_REMOVED = 64
_MAX_REPLACED_RUNS = 8
_BOT_NAMES = ("Colette", "Josette", "Odette", "Ginette", "Paulette", "Lucette")


def hash_token(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


@dataclass(eq=False)
class OfferedNode:
    """A player's node, which may become a keeper."""

    certificate: bytes
    pin: str
    machine: str
    """Equal for nodes on one machine; empty for the host's own."""
    features: frozenset[str] = frozenset()
    unreachable: bool = False


class Claim(NamedTuple):
    """A newcomer at that IP address is to have the next seat, if it comes by then."""

    host: str = ""
    until: float = -math.inf


class Traits(NamedTuple):
    """What a client says of itself in Join."""

    sleeps: bool = False
    moves: bool = False
    person: str = ""


def person_with(player_key: str) -> str:
    return hashlib.sha256(player_key.encode()).hexdigest()[:24] if player_key else ""


@dataclass(eq=False)
class Viewer:
    """A player, a house bot or a spectator."""

    id: str
    name: str
    token_hash: bytes = b""
    house_bot: str = ""
    vacated: bool = False
    spectator: bool = False
    features: frozenset[str] = frozenset()
    """Those that her client listed."""
    sleeps: bool = False
    """Her client drops its stream whenever her phone is locked."""
    moves: bool = False
    """Her client can follow her to another table."""
    person: str = ""
    """Who she is in the standings, if her client says."""
    came_at: float = math.inf
    """When she joined, if that was at this node."""

    host: str = ""
    """The IP address that she last called from."""
    stream: Stream | None = None
    arrived: bool = False
    """She has had a stream at this host."""
    run: str = ""
    replaced_runs: tuple[str, ...] = ()
    offer: OfferedNode | None = None
    away_for: float = 0.0
    """Seconds without a stream."""
    silent_for: float = 0.0
    """Seconds on the podium without an action."""
    ready: bool = True
    """She has left the last match's podium, or was never on it."""
    stand_in: bool = False
    time_outs: int = 0
    wants_seat: bool = False
    admitted: bool = False
    """She is to play as soon as she can."""
    dropping: bool = False
    """The owner wants this house bot's place taken away."""
    claims: str = ""
    """The id of the absent player who she says that she is."""
    promised: str = ""
    leaving: bool = False
    """She has called Leave, which a stalled table cannot make final."""
    waiting_actions: int = 0
    last_hand: tuple[object, bytes] | None = None
    """What her hand was last built from, and the result."""
    answered: str = ""
    """The last decision that she tried to answer."""

    @property
    def connected(self) -> bool:
        return bool(self.house_bot) or self.stream is not None

    @property
    def gone(self) -> bool:
        """She has been away too long to be waited for."""
        return self.away_for >= (ASLEEP_SECONDS if self.sleeps else AWAY_SECONDS)

    @classmethod
    def of(cls, member: journal_pb2.Member) -> "Viewer":
        viewer = cls(member.id, member.name, member.token_hash, member.house_bot, member.vacated)
        viewer.features, viewer.person = frozenset(member.features), member.person
        viewer.sleeps, viewer.moves = member.sleeps, member.moves
        return viewer

    def member(self) -> journal_pb2.Member:
        return journal_pb2.Member(
            id=self.id,
            name=self.name,
            house_bot=self.house_bot,
            token_hash=self.token_hash,
            vacated=self.vacated,
            features=sorted(self.features),
            sleeps=self.sleeps,
            moves=self.moves,
            person=self.person,
        )

    def forget_wishes(self) -> None:
        self.wants_seat, self.admitted, self.claims, self.promised = False, False, "", ""

    def change_run(self, run: str) -> None:
        """Raises Refused for a run of her program that a later one has replaced."""
        if run in self.replaced_runs:
            raise Refused(pb.REASON_REPLACED)
        if self.run and self.run != run:
            self.replaced_runs = (*self.replaced_runs, self.run)[-_MAX_REPLACED_RUNS:]
        self.run = run

    def show_out(self, reason: pb.Reason.ValueType) -> None:
        if self.stream:
            self.stream.end(Refused(reason))
            self.stream = None


class Roster:
    """Everybody at one table, its owner, and the tokens that are dead there."""

    def __init__(self, random_bytes: Callable[[int], bytes], bots: Iterable[str] = ()) -> None:
        self._random_bytes = random_bytes
        self.viewers: dict[str, Viewer] = {}
        """By id, longest seated first."""
        self.owner_id = ""
        self.claim = Claim()
        self.removed: deque[bytes] = deque(maxlen=MAX_REMOVED)
        self.reseat_bots(bots)

    @classmethod
    def of(cls, random_bytes: Callable[[int], bytes], match: Match) -> "Roster":
        """A match's players, none of them connected yet."""
        roster = cls(random_bytes)
        roster.viewers = {member.id: Viewer.of(member) for member in match.members.values() if not member.dropped}
        roster.owner_id = match.owner_id
        roster.removed.extend(match.removed)
        return roster

    @property
    def players(self) -> list[Viewer]:
        return [viewer for viewer in self.viewers.values() if not viewer.spectator]

    @property
    def humans(self) -> list[Viewer]:
        """The players who joined, as against house bots. Some may be programs."""
        return [viewer for viewer in self.viewers.values() if not viewer.spectator and not viewer.house_bot]

    @property
    def spectators(self) -> list[Viewer]:
        return [viewer for viewer in self.viewers.values() if viewer.spectator]

    @property
    def acting_owner(self) -> Viewer | None:
        """The owner or, while she is away, the longest seated of those who are not."""
        return min(self.humans, key=lambda human: (not human.connected, human.id != self.owner_id), default=None)

    def holder_of(self, token_hash: bytes) -> Viewer | None:
        """Raises Refused for a dead token."""
        if token_hash in self.removed:
            raise Refused(pb.REASON_REMOVED)
        return next((viewer for viewer in self.viewers.values() if viewer.token_hash == token_hash), None)

    def admit(self, name: str, token_hash: bytes = b"", *, spectator: bool = False, house_bot: str = "") -> Viewer:
        if spectator:
            self.check_room_to_watch()
        name = unique_name(name, (viewer.name for viewer in self.viewers.values()))
        while (viewer_id := self._random_bytes(3).hex()) in self.viewers:
            pass
        viewer = self.viewers[viewer_id] = Viewer(viewer_id, name, token_hash, house_bot, spectator=spectator)
        if not spectator and not house_bot:
            self.choose_owner()
        return viewer

    def readmit(self, player: Viewer) -> None:
        """One whose place was freed, as she was."""
        player.name, player.away_for = unique_name(player.name, (each.name for each in self.viewers.values())), 0.0
        self.viewers[player.id] = player

    def admit_bot(self, strategy: str) -> Viewer:
        taken = {same_key(viewer.name) for viewer in self.viewers.values()}
        name = next((name for name in _BOT_NAMES if same_key(name) not in taken), _BOT_NAMES[0])
        return self.admit(name, house_bot=strategy)

    def reseat_bots(self, strategies: Iterable[str]) -> None:
        for bot in self.players:
            if bot.house_bot:
                self.dismiss(bot, removed=False)
        for strategy in strategies:
            self.admit_bot(strategy)

    def choose_owner(self) -> None:
        """The longest seated, unless the owner is still a player."""
        if all(human.id != self.owner_id for human in self.humans):
            self.owner_id = next((human.id for human in self.humans), "")

    def make_owner(self, player_id: str) -> None:
        self.owner_id = player_id or self.owner_id

    def end_match(self, finished: bool) -> None:
        """After a finished match, each player stays on its podium until she asks for another."""
        for viewer in list(self.viewers.values()):
            if viewer.vacated:
                self.dismiss(viewer, removed=False)
            viewer.ready = bool(viewer.house_bot) or not finished
            if finished:
                viewer.away_for = 0.0
            elif not viewer.connected:
                # She has slept through a whole desertion. If she kept her place, the next match would be the same.
                viewer.sleeps = False
            # A phone that has slept through one match holds nobody up in the next.
            viewer.stand_in &= viewer.sleeps and not viewer.connected
            viewer.time_outs, viewer.silent_for, viewer.promised, viewer.dropping = 0, 0.0, "", False

    def seat(self, spectator: Viewer) -> None:
        """Makes a spectator the newest player."""
        spectator.forget_wishes()
        spectator.spectator, spectator.ready = False, True
        self.viewers[spectator.id] = self.viewers.pop(spectator.id)

    def unseat(self, player: Viewer) -> None:
        """Makes a player a spectator. Raises Refused."""
        self.check_room_to_watch()
        player.spectator = player.ready = True
        self.choose_owner()

    def release(self, viewer: Viewer) -> None:
        """She goes to another table, and her token with her."""
        del self.viewers[viewer.id]

    def receive(self, viewer: Viewer) -> None:
        """From another table."""
        while viewer.id in self.viewers:
            viewer.id = self._random_bytes(3).hex()
        viewer.name = unique_name(viewer.name, (each.name for each in self.viewers.values()))
        # Her node expects no match of this table until she has joined it.
        viewer.offer, viewer.ready, viewer.last_hand = None, True, None
        self.viewers[viewer.id] = viewer

    def regroup(self, dealt: journal_pb2.Deal) -> list[Viewer]:
        """Follows a deal's changes of company. Returns the latecomers."""
        for player_id in dealt.departures:
            del self.viewers[player_id]
        for member in dealt.arrivals:
            latecomer = self.viewers.setdefault(member.id, Viewer.of(member))
            latecomer.name = member.name
            self.seat(latecomer)
        return [self.viewers[member.id] for member in dealt.arrivals]

    def dismiss(self, viewer: Viewer, *, removed: bool) -> None:
        self._revoke(viewer, removed)
        del self.viewers[viewer.id]

    def replace(self, replacement: journal_pb2.Replacement, owner_id: str) -> Viewer:
        """Gives a place to a house bot, or to the spectator whose token the replacement names."""
        member = replacement.member
        before = self.viewers[member.id]
        self._revoke(before, replacement.removed)
        place = next((each for each in self.spectators if each.token_hash == member.token_hash), None)
        if place:
            del self.viewers[place.id]
            place.id, place.name, place.person, place.spectator = member.id, member.name, member.person, False
            place.forget_wishes()
        else:
            place = Viewer.of(member)
        self.viewers[member.id], self.owner_id = place, owner_id
        return place

    def check_room_to_watch(self) -> None:
        """Raises Refused."""
        if len(self.spectators) >= MAX_SPECTATORS:
            raise Refused(pb.REASON_TOO_MANY, f"a table has at most {MAX_SPECTATORS} spectators")

    def _revoke(self, viewer: Viewer, removed: bool) -> None:
        viewer.show_out(pb.REASON_REMOVED if removed else pb.REASON_LEFT)
        if removed and viewer.token_hash:
            self.removed.append(viewer.token_hash)
