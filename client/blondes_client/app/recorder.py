"""Makes the record of a match from the results that a player is shown, for one who is not its keeper."""

import contextlib
import logging
import time
from dataclasses import replace

from blondes_client.home.records import Records
from blondes_client.sdk.state import State
from blondes_node import rules
from blondes_node.match import features
from blondes_node.match.record import Heading, Record, record_of
from blondes_node.wire.convert import house_rules_from

_logger = logging.getLogger(__name__)


class Recorder:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._match_id, self._started_at, self._rounds = "", 0, 0

    def follow(self, state: State) -> None:
        """Saves once for each finished round, and never raises: the match matters more than its record."""
        if (match_id := state.table.match_id) != self._match_id:
            earlier = self._records.get(match_id)
            self._started_at = earlier.heading.started_at if earlier and earlier.heading else int(time.time())
            self._match_id, self._rounds = match_id, 0
        if state.me and len(state.results) > self._rounds:
            self._rounds = len(state.results)
            try:
                self._records.save(match_id, self._record(state))
            except (OSError, KeyError, ValueError, features.CannotJudge):
                _logger.exception("The record of the match could not be saved")

    def set_aside(self, match_id: str) -> None:
        if (record := self._records.get(match_id)) and record.heading:
            with contextlib.suppress(OSError):
                self._records.save(match_id, replace(record, heading=replace(record.heading, set_aside=True)))

    def _record(self, state: State) -> Record:
        table = state.table
        features.must_know(table.features)
        house, length = house_rules_from(table.settings.house_rules), table.settings.rounds
        record = record_of(
            state.results,
            {player.id: player.name for player in table.players},
            house,
            Heading(table.match_id, table.name, self._started_at, length, False, table_number=table.party.table_number),
            {player.id: player.house_bot for player in table.players},
            needed=table.features,
        )
        if record.heading and rules.match_is_over(record.scores, len(record.rounds), length, house):
            return replace(record, heading=replace(record.heading, finished=True))
        return record
