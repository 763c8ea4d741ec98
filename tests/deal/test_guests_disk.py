"""What somebody could learn by searching a keeper's folder in mid-round, side files and all."""

import base64
import itertools
import json
from contextlib import closing

from blondes.v1 import journal_pb2, table_pb2
from blondes_node import deal
from blondes_node.deal.shares import join_shares, open_share
from blondes_node.match.match import fold_journal
from blondes_node.storage.reader import JournalReader
from blondes_node.storage.schema import FILE_NAME
from blondes_node.wire.identity import Identity
from tests.support.tables import eventually, play_until, until


def spellings_of_secret(secret):
    return [secret, secret.hex().encode(), secret.hex().upper().encode(), base64.b64encode(secret)[:20]]


def spellings_of_hand(hand):
    return [bytes(hand), *(json.dumps(hand, separators=(comma, ":")).encode()[1:-1] for comma in (",", ", "))]


def contents(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.stat().st_size)


async def test_a_guests_home_in_mid_round_holds_neither_the_secret_nor_another_hand(party, processes, tmp_path):
    host = await party.node("Ada")
    listing = await party.table(host)
    ada = await party.join(listing, "Ada", node=host)
    homes = [tmp_path / "Bea", tmp_path / "Cléo"]
    for home in homes:
        arguments = ("bot", listing.addresses[0], "--name", home.name, "--interface", "127.0.0.1")
        processes.start(*arguments, home=home, env={"BLONDES_LOG": "debug"})
    await until(ada, lambda state: sum(player.connected for player in state.table.players) == 3)
    await ada.act(table_pb2.Action(start=table_pb2.Start()))
    # At her first turn every hand is still too long to turn up by chance.
    await play_until([ada], lambda state: state.decision and state.decision.HasField("turn"))

    replica = host._manager.latest(listing.summary.id)
    match, secret = replica.match, replica.match.secret
    assert len(replica.pins) == 3
    await eventually(lambda: not replica.behind())
    hands = [*deal.deal_hands(secret, 3)[0], *match.round.hands]
    hidden = [*spellings_of_secret(secret), *itertools.chain(*map(spellings_of_hand, hands))]
    shares = journal_pb2.Entry.FromString(replica.log.entries[1]).deal.shares

    for home in homes:
        found = contents(home)
        assert match.promise in found
        assert [each for each in hidden if each in found] == []

        # All that her own key opens is one share, and all that her journal folds to is a promise.
        (journal,) = home.rglob(FILE_NAME)
        identity = Identity.load(journal.parent)
        index = replica.pins.index(identity.pin)
        assert not match.keeps_promise(join_shares({index: open_share(identity.key, shares[index], match.promise)}))
        with closing(JournalReader(journal)) as reader:
            saved = reader.load(match.id)
        assert (saved.entries, saved.secret) == (replica.log.entries, b"")
        assert fold_journal(saved.entries).round is None

    await party.crash(host)
    assert secret in contents(host.folder)
