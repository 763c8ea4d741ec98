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
        viewer.features, viewer.sleeps = frozenset(member.features), member.sleeps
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
        )

    def stop_watching(self) -> None:
        self.spectator, self.wants_seat, self.claims, self.promised = False, False, "", ""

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
        self.asked_for: float | None = None
        """Seconds since a player first asked for the next match, if one has."""
        self.removed: deque[bytes] = deque(maxlen=MAX_REMOVED)
        self.reseat_bots(bots)

    @classmethod
    def of(cls, random_bytes: Callable[[int], bytes], match: Match) -> "Roster":
        """A match's players, none of them connected yet."""
        roster = cls(random_bytes)
        roster.viewers = {member.id: Viewer.of(member) for member in match.members.values()}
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
            self._check_room_to_watch()
        name = unique_name(name, (viewer.name for viewer in self.viewers.values()))
        while (viewer_id := self._random_bytes(3).hex()) in self.viewers:
            pass
        viewer = self.viewers[viewer_id] = Viewer(viewer_id, name, token_hash, house_bot, spectator=spectator)
        if not spectator and not house_bot and self.owner_id not in self.viewers:
            self.owner_id = self.humans[0].id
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
        """At a table with no human player."""
        for bot in self.players:
            self.dismiss(bot, removed=False)
        for strategy in strategies:
            self.admit_bot(strategy)

    def make_owner(self, player_id: str) -> None:
        self.owner_id = player_id or self.owner_id

    def end_match(self, finished: bool) -> None:
        """After a finished match, each player stays on its podium until she asks for another."""
        self.asked_for = None
        for viewer in list(self.viewers.values()):
            if viewer.vacated:
                self.dismiss(viewer, removed=False)
            viewer.ready = bool(viewer.house_bot) or not finished
            if finished:
                viewer.away_for = 0.0
            elif not viewer.connected:
                # She has slept through a whole desertion. If she kept her place, the next match would be the same.
                viewer.sleeps = False
            viewer.stand_in, viewer.time_outs, viewer.silent_for, viewer.promised = False, 0, 0.0, ""

    def seat(self, spectator: Viewer) -> None:
        """Makes a spectator the newest player."""
        spectator.stop_watching()
        spectator.ready = True
        self.viewers[spectator.id] = self.viewers.pop(spectator.id)

    def unseat(self, player: Viewer) -> None:
        """Makes a player a spectator. Raises Refused."""
        self._check_room_to_watch()
        player.spectator = player.ready = True
        if player.id == self.owner_id:
            self.owner_id = next((human.id for human in self.humans), "")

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
            place.id, place.name = member.id, member.name
            place.stop_watching()
        else:
            place = Viewer.of(member)
        self.viewers[member.id], self.owner_id = place, owner_id
        return place

    def _check_room_to_watch(self) -> None:
        if len(self.spectators) >= MAX_SPECTATORS:
            raise Refused(pb.REASON_TOO_MANY, f"a table has at most {MAX_SPECTATORS} spectators")

    def _revoke(self, viewer: Viewer, removed: bool) -> None:
        viewer.show_out(pb.REASON_REMOVED if removed else pb.REASON_LEFT)
        if removed and viewer.token_hash:
            self.removed.append(viewer.token_hash)
