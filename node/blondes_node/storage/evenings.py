"""The evenings that a node has organised: a small file each, beside its journal."""

import logging
import time
from collections.abc import Iterator
from pathlib import Path

from google.protobuf import json_format

from blondes.v1.journal_pb2 import EveningRecord
from blondes_node.runtime.private_files import read_latest, write_soon
from blondes_node.wire.text import same_key

FORMAT = "blondes-evening/1"
FOLDER_NAME = "evenings"
# A party or a table of the same name is the same one, unless it has been still for this long.
SAME_EVENING_SECONDS = 6 * 3600
# Over a hundred matches of sixty guests.
MAX_EVENING_BYTES = 2**20

_logger = logging.getLogger(__name__)


def may_go_on(record: EveningRecord) -> bool:
    return not record.over and abs(time.time() - record.changed_at) < SAME_EVENING_SECONDS


class Evenings:
    """Those of one slot. A file that cannot be read is left as it is, and noted in `unread`."""

    def __init__(self, slot_folder: Path) -> None:
        self._folder = slot_folder / FOLDER_NAME
        self.unread: list[Path] = []

    def __iter__(self) -> Iterator[EveningRecord]:
        """The latest first."""
        for path in sorted(self._folder.glob("*.json"), reverse=True):
            try:
                record = json_format.Parse(
                    read_latest(path, MAX_EVENING_BYTES), EveningRecord(), ignore_unknown_fields=True
                )
            except (OSError, UnicodeError, json_format.ParseError):
                record = EveningRecord()
            if record.format == FORMAT and record.id.isalnum():
                yield record
            else:
                _logger.error("The evening in %s cannot be read", path)
                self.unread.append(path)

    def unfinished(self, name: str) -> EveningRecord | None:
        """Tonight's party of that name, if it was cut short."""
        last = next((each for each in self if same_key(each.name) == same_key(name)), None)
        return last if last and may_go_on(last) else None

    def save(self, record: EveningRecord) -> None:
        record.format = FORMAT
        text = json_format.MessageToJson(record, preserving_proto_field_name=True, indent=None)
        write_soon(self._folder / f"{record.started_at:012}-{record.id}.json", text.encode())
