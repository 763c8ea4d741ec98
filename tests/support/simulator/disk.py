"""A journal file in memory, with its marks. A test holds it against the real one."""

from dataclasses import replace

from blondes_node.storage.saved import Saved, is_set_aside


class Disk:
    def __init__(self):
        self.matches = {}
        self.marks = {}
        self._openings = {}
        self.writes = []
        self._lost = set()
        self.tail = 0
        """How many of the last writes damage could take. A match with one keeper would simply lose them."""

    def store(self, write):
        self.writes.append(write)
        self.tail = self.tail + 1 if write.mark and not write.checkpoint else 0
        if write.mark:
            self.marks[write.match_id] = write.mark
        self._apply(write)

    def lose_tail(self, writes):
        """As SQLite does with a damaged write-ahead log."""
        for match_id, saved in self.matches.items():
            self._lost.update((match_id, *numbered) for numbered in enumerate(saved.entries, 1))
        self.matches, self._openings, self.tail = {}, {}, self.tail - writes
        del self.writes[-writes:]
        for write in self.writes:
            self._apply(write)

    def load(self, match_id):
        saved = self.matches.get(match_id)
        return saved and replace(saved, entries=list(saved.entries), mark=self.marks.get(match_id))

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
