"""Evenings written straight to disk, each with the journal of its matches."""

from contextlib import closing

from blondes.v1.journal_pb2 import EveningRecord, Member, PartyMatch
from blondes_node.evening.standings import result_of
from blondes_node.storage.evenings import Evenings
from blondes_node.storage.history import JournalHistory
from blondes_node.storage.schema import FILE_NAME
from tests.support.journals import LONG_AGO, id_of, store_matches

TABLES = (("Ada", "Bea", "Cléo"), ("Dora", "Éva", "Fanny"))


def store_evening(folder, first=0, tables=TABLES, matches=2, **fields):
    """Its matches take the numbers from `first` on. A name that starts with "Bot" is a house bot's."""
    times = {"started_at": LONG_AGO + first, "changed_at": LONG_AGO + first}
    record = EveningRecord(**{"id": f"evening{first}", "name": "Chez Ada", "over": True, **times, **fields})
    for index in range(matches * len(tables)):
        match, table = divmod(index, len(tables))
        members = [Member(id=name, name=name, house_bot="lowest" * name.startswith("Bot")) for name in tables[table]]
        party = PartyMatch(evening_id=record.id, match_number=match + 1, table_number=table + 1)
        store_matches(folder, [first + index], rounds=2, members=members, party=party, table_name=record.name)
        with closing(JournalHistory(folder / FILE_NAME)) as journal:
            record.results.append(result_of(journal.past(id_of(first + index)).fold()))
    Evenings(folder).save(record)
    return record
