"""One keeper's copy of a match: its entries, its hard state, how much is on disk, and the fold of what is final."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence

from google.protobuf.message import DecodeError

from blondes.v1 import game_pb2, journal_pb2, keeper_pb2
from blondes.v1.table_pb2 import REASON_MALFORMED
from blondes_node.deal.seal import BrokenSeal
from blondes_node.deal.shares import open_share
from blondes_node.match.match import Match
from blondes_node.replication.environment import Environment
from blondes_node.storage.saved import HardState, Mark, Position, Saved, Write
from blondes_node.wire.pin import pin_of
from blondes_node.wire.refusal import Refused

Entry = journal_pb2.Entry

# A disk that has synced nothing for this long is full or failing, and not merely busy.
STUCK_SECONDS = 5.0
# Replies that wait for a stuck disk. Older ones are dropped, as the network might drop them.
_MAX_WAITING = 32


class Log:
    """Raft's log. Its callers see a change at once; `synced` and `when_synced` say when the disk has it."""

    def __init__(self, env: Environment, saved: Saved, on_synced: Callable[[], None]) -> None:
        self._env = env
        self._on_synced = on_synced
        self.entries = list(saved.entries)
        self.epochs = [Entry.FromString(entry).epoch for entry in self.entries]
        self.hard_state = saved.hard_state
        self.secret = saved.secret
        self.removed = list(saved.removed)
        self.match = Match(Entry.FromString(self.entries[0]).opening)
        self.pins = [pin_of(keeper.certificate) for keeper in self.match.opening.keepers]
        self.others = [pin for pin in self.pins if pin != env.identity.pin]
        self.synced = len(self.entries)
        """How many entries are on disk."""
        self.final = 1
        """How many entries are final, and folded into `match`."""
        self._stored_final = saved.final_length
        self._writes: deque[int] = deque()
        """For each write not yet synced, how many of the present entries will then be on disk."""
        self._writes_synced = 0
        self._busy_since = 0.0
        self._waiting: deque[tuple[int, Callable[[], None]]] = deque(maxlen=_MAX_WAITING)
        self._had = saved.had if saved.had and saved.had > self.position else None
        """Where its journal ended before the disk lost some of it."""
        while self.final < saved.final_length:
            self.finalise_next()

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def idle(self) -> bool:
        return not self._writes

    @property
    def stuck(self) -> bool:
        return bool(self._writes) and self._env.now() - self._busy_since > STUCK_SECONDS

    @property
    def position(self) -> Position:
        return Position(self.epochs[-1], len(self))

    @property
    def final_position(self) -> Position:
        """As far as it can tell, even after a restart: only a takeover is ever written while an entry is in flight."""
        length = len(self)
        while length > self.final and Entry.FromString(self.entries[length - 1]).HasField("takeover"):
            length -= 1
        length = max(self.final, length - 1)
        return Position(self.epochs[length - 1], length)

    @property
    def forgetful(self) -> bool:
        """It lacks entries that it may have acknowledged."""
        return self._had is not None

    @property
    def promised(self) -> Position:
        """How new the others may take its journal to be."""
        return self._had or self.position

    def epoch_at(self, length: int) -> int:
        return self.epochs[length - 1] if length else 0

    def create(self) -> None:
        """Stores a new match, which has only its first entry."""
        self.synced = 0
        self._write(Write(self.match.id, self.entries[:1], opening=self.match.opening, hard_state=self.hard_state))

    def store_state(self, hard_state: HardState) -> None:
        self.hard_state = hard_state
        self._write(Write(self.match.id, hard_state=hard_state))

    def keep_secret(self, secret: bytes) -> None:
        self.secret = secret
        self._write(Write(self.match.id, secret=secret))

    def store_removed(self, token_hashes: Iterable[bytes]) -> None:
        if new := [each for each in token_hashes if each not in self.removed]:
            self.removed += new
            self._write(Write(self.match.id, removed=new))

    def append(
        self, entry: Entry, *, secret: bytes | None = None, hard_state: HardState | None = None, alone: bool = False
    ) -> None:
        """Adds the host's own entry. `alone` says that it is final as soon as it is synced here."""
        write = Write(self.match.id, (entry.SerializeToString(),), len(self), secret=secret, hard_state=hard_state)
        self.entries += write.entries
        self.epochs.append(entry.epoch)
        self.secret = secret or self.secret
        self.hard_state = hard_state or self.hard_state
        if alone and _is_milestone(entry):
            write.final_length = self._stored_final = len(self)
        self._write(write)

    def check(self, after: int, entries: Sequence[bytes]) -> None:
        """Raises Refused for entries that no host of this epoch or a later one can have."""
        for position, entry in enumerate(entries, start=after + 1):
            if position <= self.final and entry != self.entries[position - 1]:
                raise Refused(REASON_MALFORMED, f"entry {position} contradicts a final one")
            try:
                Entry.FromString(entry)
            except DecodeError:
                raise Refused(REASON_MALFORMED, f"entry {position} cannot be read") from None

    def merge(self, after: int, entries: Sequence[bytes]) -> None:
        """Takes the host's entries, once checked, dropping only those of its own that conflict with them."""
        for index, entry in enumerate(entries):
            kept = after + index
            if kept < len(self) and self.entries[kept] == entry:
                continue
            assert kept >= self.final
            new = entries[index:]
            epochs = [Entry.FromString(each).epoch for each in new]
            write = Write(self.match.id, new, kept, drop_tail=kept < len(self))
            self.entries[kept:], self.epochs[kept:] = new, epochs
            self.synced = min(self.synced, kept)
            self._writes = deque(min(length, kept) for length in self._writes)
            if self.position >= self.promised:
                self._had = None
            self._write(write)
            return

    def finalise_next(self) -> tuple[Entry, list[game_pb2.Event]]:
        """Folds one more entry, and says what happened."""
        entry = Entry.FromString(self.entries[self.final])
        self.final += 1
        events = self.match.fold(self.final, entry)
        if entry.HasField("deal"):
            events += self.unlock()
        if self._stored_final < self.final and _is_milestone(entry):
            self._stored_final = self.final
            self._write(Write(self.match.id, final_length=self.final))
        return entry, events

    def unlock(self) -> list[game_pb2.Event]:
        """Deals the round in play, if this node has its secret."""
        match = self.match
        if match.in_round and not match.round and self.secret and match.keeps_promise(self.secret):
            return match.unlock(self.secret)
        return []

    def own_share(self) -> bytes:
        """This keeper's share of the secret of the round that has no result, counting entries that are not final."""
        entries = map(Entry.FromString, reversed(self.entries))
        last = next((entry for entry in entries if entry.HasField("deal") or _is_milestone(entry)), Entry())
        if len(last.deal.shares) != len(self.pins):
            return b""
        identity = self._env.identity
        try:
            return open_share(identity.key, last.deal.shares[self.pins.index(identity.pin)], last.deal.promise)
        except BrokenSeal:
            return b""

    def send(self, pin: str, message: keeper_pb2.KeeperMessage) -> None:
        """Votes and acknowledgements are promises, so they wait for the disk."""
        self.when_synced(lambda: self._env.send(pin, self.match.id, message))

    def when_synced(self, callback: Callable[[], None]) -> None:
        """Calls back once all that was written so far is on disk."""
        if self._writes:
            self._waiting.append((self._writes_synced + len(self._writes), callback))
        else:
            callback()

    def retire(self) -> None:
        """What it is writing still goes to disk, but its replica no longer hears of it."""
        self._on_synced = lambda: None

    def _write(self, write: Write) -> None:
        write.mark = Mark(self.hard_state.epoch, self.hard_state.voted_for, self.position)
        if not self._writes:
            self._busy_since = self._env.now()
        self._writes.append(len(self))
        self._env.write(write, self._synced)

    def _synced(self) -> None:
        self.synced = self._writes.popleft()
        self._writes_synced += 1
        self._busy_since = self._env.now()
        while self._waiting and self._waiting[0][0] <= self._writes_synced:
            self._waiting.popleft()[1]()
        self._on_synced()


def end_of(entries: Sequence[bytes]) -> game_pb2.JournalEnd:
    return game_pb2.JournalEnd(epoch=Entry.FromString(entries[-1]).epoch, length=len(entries))


def _is_milestone(entry: Entry) -> bool:
    """Whether the entry ends a round or the match, and so changes what the history shows."""
    return entry.WhichOneof("kind") in ("reveal", "abandon")
