"""The records of matches that she played without being a keeper, made from the results that she was shown."""

import contextlib
import hashlib
import logging
import time
from dataclasses import replace
from pathlib import Path

from blondes_client.sdk.state import State
from blondes_node import rules
from blondes_node.match.record import Heading, Record, record_of
from blondes_node.match.record_file import BadRecord, load_record, write_record
from blondes_node.runtime.private_files import write_private
from blondes_node.wire.convert import house_rules_from

FOLDER_NAME = "records"
# Months of evenings. A bot in a tournament plays far more, and `history` reads every one.
MAX_KEPT_MATCHES = 200

_logger = logging.getLogger(__name__)


class Records:
    def __init__(self, slot_folder: Path) -> None:
        self._folder = slot_folder / FOLDER_NAME
        self._started: tuple[str, int] = ("", 0)
        self._written: tuple[str, int] = ("", 0)

    def records(self) -> list[Record]:
        """The latest first. A file that cannot be read hides none of the others."""
        found = []
        for path in self._paths():
            try:
                found.append(load_record(path))
            except BadRecord as error:
                _logger.warning("%s is not a record: %r", path, error)
        return [record for record in found if record.heading]

    def follow(self, state: State) -> None:
        """Writes once for each finished round, and never raises: the match matters more than its souvenir."""
        match_id = state.table.match_id
        if match_id != self._started[0]:
            self._started = match_id, int(time.time())
        if not state.results or self._written == (match_id, len(state.results)) or not state.me:
            return
        self._written = match_id, len(state.results)
        try:
            self._write(state)
        except (OSError, KeyError, ValueError):
            _logger.exception("The record of the match could not be saved")

    def _write(self, state: State) -> None:
        table, started = state.table, self._started[1]
        # The id is the host's text, so it is no file name.
        path = self._folder / f"{hashlib.sha256(table.match_id.encode()).hexdigest()[:16]}.json"
        with contextlib.suppress(BadRecord):
            if earlier := load_record(path).heading:
                started = earlier.started_at
        house, length = house_rules_from(table.settings.house_rules), table.settings.rounds
        record = record_of(
            state.results,
            {player.id: player.name for player in table.players},
            house,
            Heading(table.match_id, table.name, started, length, finished=False),
            {player.id: player.house_bot for player in table.players},
        )
        if record.heading and rules.match_is_over(record.scores, len(record.rounds), length, house):
            record = replace(record, heading=replace(record.heading, finished=True))
        write_private(path, write_record(record))
        for old in self._paths()[MAX_KEPT_MATCHES:]:
            old.unlink()

    def _paths(self) -> list[Path]:
        written = {}
        for path in self._folder.glob("*.json"):
            with contextlib.suppress(OSError):
                written[path] = path.stat().st_mtime_ns
        return sorted(written, key=written.__getitem__, reverse=True)
