"""Slots: each running copy of the game holds one folder of the home, with its identity, journal and seats."""

import json
import time
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from blondes_client.home.folder import home_folder, make_home
from blondes_node.runtime.private_files import write_private, write_soon
from blondes_node.wire.text import same_key, unique_name

if TYPE_CHECKING:
    from filelock import BaseFileLock

Kind = Literal["player", "bot", "dedicated"]

# Claiming takes milliseconds. This long a wait means that another copy was suspended in the middle of it.
CLAIM_WAIT_SECONDS = 30
# A seat saved in a waiting room may still be hers for a while: the match can have started without her.
RECENT_SEAT_SECONDS = 600
_LABEL_FILE = "slot.json"


class Slot:
    """Held from `claim_slot` until `release`, the end of its `with` block, or the death of the process."""

    def __init__(self, folder: Path, name: str, lock: "BaseFileLock") -> None:
        self.folder = folder
        self.name = name
        self._lock = lock

    def rename(self, name: str) -> None:
        write_soon(self.folder / _LABEL_FILE, _Label(name, chosen=True).encoded())
        self.name = name

    def release(self) -> None:
        self._lock.release(force=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.release()


@dataclass(frozen=True)
class _Label:
    name: str = ""
    chosen: bool = False  # Somebody typed this name; it is not a default one.

    def encoded(self) -> bytes:
        return json.dumps({"name": self.name, "chosen": self.chosen}).encode()


@dataclass(frozen=True)
class _FreeSlot:
    folder: Path
    lock: "BaseFileLock"
    label: _Label
    in_match: bool = False
    seated_at: float = 0.0

    @property
    def idle(self) -> bool:
        return not self.in_match and abs(time.time() - self.seated_at) > RECENT_SEAT_SECONDS


def slot_folders() -> list[Path]:
    """Every slot of this home, claimed or not, the oldest of each kind first."""
    folders = (path for path in (home_folder() / "slots").glob("*-*") if path.is_dir())
    return sorted(folders, key=lambda folder: (len(folder.name), folder.name))


def claim_slot(kind: Kind, name: str | None, default_name: str = "") -> Slot:
    """The free slot where this copy left off, or a new one. It waits for locks and for the disk."""
    slots = make_home() / "slots"
    slots.mkdir(mode=0o700, exist_ok=True)
    with _lock(slots / "claim.lock").acquire(timeout=CLAIM_WAIT_SECONDS), ExitStack() as probes:
        free: list[_FreeSlot] = []
        running: list[str] = []
        for folder in slot_folders():
            if not folder.name.startswith(f"{kind}-"):
                continue
            if lock := _try_lock(folder):
                probes.callback(lock.release)
                free.append(_FreeSlot(folder, lock, _read_label(folder), *_read_seats(folder)))
            else:
                running.append(_read_label(folder).name)
        found = _choose(kind, name, free)
        if found is None:
            folder = next(path for number in count(1) if not (path := slots / f"{kind}-{number}").exists())
            folder.mkdir(mode=0o700)
            found = _FreeSlot(folder, _lock(folder / "lock"), _Label())

        if name is not None:
            label = _Label(name, chosen=True)
        elif found.label.name and (found.label.chosen or not found.idle):
            label = _Label(unique_name(found.label.name, running), found.label.chosen)
        else:
            label = _Label(default_name and unique_name(default_name, running))
        if label != found.label:
            write_private(found.folder / _LABEL_FILE, label.encoded())
        # The lock counts its holders, so this hold outlasts the probe's.
        found.lock.acquire()
        return Slot(found.folder, label.name, found.lock)


def _choose(kind: Kind, name: str | None, free: list[_FreeSlot]) -> _FreeSlot | None:
    if name is None:
        # A bot or a table that was given a name expects its place back under that name, so no other takes it.
        fitting = [slot for slot in free if kind == "player" or not slot.label.chosen]
    else:
        fitting = [slot for slot in free if same_key(slot.label.name) == same_key(name)]
        if not fitting and kind == "player":
            fitting = [slot for slot in free if slot.idle]
    return max(fitting, key=lambda slot: (slot.in_match, slot.seated_at), default=None)


def _lock(path: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(path, thread_local=False)


def _try_lock(folder: Path) -> "BaseFileLock | None":
    lock = _lock(folder / "lock")
    try:
        lock.acquire(blocking=False)
    except TimeoutError:
        return None
    return lock


def _read_label(folder: Path) -> _Label:
    try:
        stored = json.loads((folder / _LABEL_FILE).read_bytes())
        return _Label(str(stored["name"]), bool(stored["chosen"]))
    except (OSError, ValueError, KeyError, TypeError):
        return _Label()


def _read_seats(folder: Path) -> tuple[bool, float]:
    """Whether the slot holds a seat in a match, and when its seats were last saved (0 with none)."""
    try:
        seats = json.loads((folder / "seats.json").read_bytes())["seats"]
        return any(seat["in_match"] for seat in seats), max((float(seat["saved_at"]) for seat in seats), default=0.0)
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return False, 0.0
