"""A journal file in memory. A test holds it against the real one."""

from dataclasses import replace

from blondes_node.storage.saved import Saved


class Disk:
    def __init__(self):
        self.matches = {}
        self._openings = {}

    def store(self, write):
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
        if write.hard_state:
            saved.hard_state = write.hard_state
        if write.final_length is not None:
            saved.final_length = write.final_length
        if write.secret is not None:
            saved.secret = write.secret

    def load(self, match_id):
        saved = self.matches.get(match_id)
        return saved and replace(saved, entries=list(saved.entries))

    def holds(self, match_id, position, entry):
        saved = self.matches.get(match_id)
        return bool(saved) and saved.entries[position - 1 : position] == [entry]

    def started(self):
        """The openings of the matches that started, oldest first."""
        return [opening for match_id, opening in self._openings.items() if len(self.matches[match_id].entries) > 1]

    def latest(self, table_id):
        openings = [opening for opening in self.started() if opening.table_id == table_id]
        return max(reversed(openings), key=lambda opening: opening.match_number).match_id if openings else None
