"""A journal file in memory, with its marks. A test holds it against the real one."""

from dataclasses import replace

from blondes.v1.journal_pb2 import Entry
from blondes_node.storage.saved import Saved, Write, is_set_aside


class Disk:
    def __init__(self):
        self.matches = {}
        self._marks, self._had = {}, {}
        self._openings = {}
        self.writes = []
        self._lost = set()
        self.tail = 0
        """How many of the last writes damage could take."""

    def store(self, write):
        self.writes.append(write)
        self.tail += 1
        if write.mark:
            self._marks[write.match_id] = write.mark
        if write.checkpoint:
            self._marks, self.tail = {}, 0
        self._apply(write)

    def lose_tail(self, writes):
        """As SQLite does with a damaged write-ahead log, and then what a node does with its marks."""
        for match_id, saved in self.matches.items():
            self._lost.update((match_id, *numbered) for numbered in enumerate(saved.entries, 1))
        self.matches, self._openings, self.tail = {}, {}, self.tail - writes
        del self.writes[-writes:]
        for write in self.writes:
            self._apply(write)
        for match_id, mark in list(self._marks.items()):
            if saved := self.matches.get(match_id):
                self._note_losses(match_id, saved, mark)

    def _note_losses(self, match_id, saved, mark):
        if saved.hard_state[:2] < mark[:2]:
            self.store(
                Write(match_id, hard_state=saved.hard_state._replace(epoch=mark.epoch, voted_for=mark.voted_for))
            )
            self.tail = 0
        if (Entry.FromString(saved.entries[-1]).epoch, len(saved.entries)) < mark.position:
            self._had[match_id], self.tail = max(mark.position, self._had.get(match_id, mark.position)), 0

    def load(self, match_id):
        saved = self.matches.get(match_id)
        return saved and replace(saved, entries=list(saved.entries), had=self._had.get(match_id))

    def holds(self, match_id, position, entry):
        saved = self.matches.get(match_id)
        return bool(saved) and saved.entries[position - 1 : position] == [entry]

    def stored(self, match_id, position, entry):
        """Whether it holds the entry, or did until it was damaged."""
        return self.holds(match_id, position, entry) or (match_id, position, entry) in self._lost

    def started(self):
        """The openings of the matches that started and are not set aside, oldest first."""
        return [
            opening
            for match_id, opening in self._openings.items()
            if len((saved := self.matches[match_id]).entries) > 1 and not is_set_aside(saved.hard_state.successor)
        ]

    def latest(self, table_id):
        openings = [opening for opening in self.started() if opening.table_id == table_id]
        return max(reversed(openings), key=lambda opening: opening.match_number).match_id if openings else None

    def _apply(self, write):
        if write.opening and write.match_id not in self.matches:
            self.matches[write.match_id], self._openings[write.match_id] = Saved([]), write.opening
        if write.discard:
            self.matches.pop(write.match_id, None)
            self._openings.pop(write.match_id, None)
        if not (saved := self.matches.get(write.match_id)):
            return
        if write.drop_tail:
            del saved.entries[write.after :]
        saved.entries[write.after : write.after + len(write.entries)] = write.entries
        saved.removed = (*saved.removed, *write.removed)
        if write.hard_state:
            saved.hard_state = write.hard_state
        if write.final_length is not None:
            saved.final_length = write.final_length
        if write.secret is not None:
            saved.secret = write.secret
