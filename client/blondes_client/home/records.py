"""The records of matches that she played without being a keeper: one file each, in her slot."""

import contextlib
import hashlib
import logging
from pathlib import Path

from blondes_node.match.features import CannotJudge
from blondes_node.match.record import Record
from blondes_node.match.record_file import BadRecord, load_record, write_record
from blondes_node.runtime.private_files import write_soon

FOLDER_NAME = "records"
# Months of evenings. A bot in a tournament plays far more, and `history` reads every one.
MAX_KEPT_MATCHES = 200

_logger = logging.getLogger(__name__)


class Records:
    def __init__(self, slot_folder: Path) -> None:
        self._folder = slot_folder / FOLDER_NAME

    def all(self) -> list[Record]:
        """The latest first. A file that cannot be read hides none of the others."""
        return [record for record in map(_load, self._paths()) if record and record.heading]

    def get(self, match_id: str) -> Record | None:
        return _load(path) if (path := self._path(match_id)).exists() else None

    def save(self, match_id: str, record: Record) -> None:
        path = self._path(match_id)
        for old in [each for each in self._paths() if each != path][MAX_KEPT_MATCHES - 1 :]:
            old.unlink()
        write_soon(path, write_record(record))

    def _path(self, match_id: str) -> Path:
        # The id is the host's text, so it is no file name.
        return self._folder / f"{hashlib.sha256(match_id.encode()).hexdigest()[:16]}.json"

    def _paths(self) -> list[Path]:
        written = {}
        for path in self._folder.glob("*.json"):
            with contextlib.suppress(OSError):
                written[path] = path.stat().st_mtime_ns
        return sorted(written, key=written.__getitem__, reverse=True)


def _load(path: Path) -> Record | None:
    try:
        return load_record(path)
    except (BadRecord, CannotJudge) as error:
        _logger.warning("%s is not a record that this version reads: %r", path, error)
        return None
