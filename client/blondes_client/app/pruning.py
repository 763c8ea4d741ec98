"""Which old matches a home can do without, and their removal."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice
from pathlib import Path

from blondes_client.app.history import History, Played
from blondes_client.app.past_evenings import PastEvenings
from blondes_client.home.counted_rounds import load_counted, save_counted
from blondes_client.home.records import Records
from blondes_client.home.slots import is_dedicated, seats_in_matches, slot_folders, slots_held_still
from blondes_client.locale import _
from blondes_client.locale.failure import Failure
from blondes_node.storage.history import remove_matches
from blondes_node.storage.saved import JournalError, Trouble
from blondes_node.storage.schema import FILE_NAME


class Spared(Enum):
    """Why an old match stays."""

    IN_USE = auto()
    SEATED = auto()
    DEDICATED = auto()
    EVENING = auto()
    UNFINISHED = auto()


@dataclass
class Pruning:
    matches: list[Played] = field(default_factory=list)
    """Those to remove, the latest first."""
    spared: Counter[Spared] = field(default_factory=Counter)
    troubles: list[JournalError] = field(default_factory=list)
    flaws: list[str] = field(default_factory=list)
    """A sentence for each evening that cannot be read."""
    freed_bytes: int = 0


def prune(before: float, keep: int, unfinished: bool, for_real: bool) -> Pruning:
    """The matches that started before that date, but for the latest `keep`. What cannot be read is left."""
    with slots_held_still() as running:
        pass  # Choosing can take seconds, and no game could start meanwhile.
    with History() as history:
        pruning = _choose(history, running, before, keep, unfinished)
        readable = {journal.path for journal in history.journals}
    if for_real:
        with slots_held_still() as running_now:
            if running_now - running:
                raise Failure(_("A game has just started from this home folder, so nothing was removed: try again."))
            _remove(pruning, [folder for folder in slot_folders() if folder not in running], readable)
    return pruning


def _choose(history: History, running: Collection[Path], before: float, keep: int, unfinished: bool) -> Pruning:
    needed: dict[str, Spared] = {}
    for journal in history.journals:
        if (folder := journal.path.parent) in running:
            needed |= dict.fromkeys((opening.match_id for opening in journal.openings()), Spared.IN_USE)
        elif is_dedicated(folder):
            needed |= dict.fromkeys(journal.last_at_dedicated_tables(), Spared.DEDICATED)
    for folder, headings in history.records.items():
        needed |= dict.fromkeys(seats_in_matches(folder), Spared.SEATED)
        needed |= dict.fromkeys(headings if folder in running else (), Spared.IN_USE)

    evenings = PastEvenings()
    going_on = evenings.unfinished()
    pruning = Pruning(troubles=history.troubles, flaws=evenings.flaws)
    for played in islice(history, keep, None):
        if played.started_at >= before:
            continue
        if reason := needed.get(played.id, Spared.EVENING if played.evening_id in going_on else None):
            pruning.spared[reason] += 1
            continue
        troubles = len(history.troubles)
        copies = history.copies(played.id)
        if len(history.troubles) > troubles:
            continue
        # Nothing is ever resumed from a record, so only a journal's match can be unfinished in this sense.
        if copies and not unfinished and not any(past.over for past in copies):
            pruning.spared[Spared.UNFINISHED] += 1
        else:
            pruning.matches.append(played)
    return pruning


def _remove(pruning: Pruning, folders: list[Path], journals: Collection[Path]) -> None:
    ids, size = [played.id for played in pruning.matches], _size(folders)
    # Records first: on a full disk, that makes room for the journals' work.
    for folder in folders:
        Records(folder).remove(ids)
    if (counted := load_counted()).keys() & ids:
        save_counted({match_id: counted[match_id] for match_id in counted.keys() - ids})
    try:
        for path in (folder / FILE_NAME for folder in folders):
            if path in journals:
                remove_matches(path, ids)
    except JournalError as error:
        if error.kind is not Trouble.FULL:
            raise
        sentence = _("The disk is too full to shrink {path}: free a little space, then prune again.")
        raise Failure(sentence.format(path=error.path)) from error
    pruning.freed_bytes = max(0, size - _size(folders))


def _size(folders: list[Path]) -> int:
    return sum(path.stat().st_size for folder in folders for path in folder.rglob("*") if path.is_file())
