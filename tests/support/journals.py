"""Journals of many honest matches, written straight to disk: playing them at a table would take minutes."""

import random
import zlib
from contextlib import closing

from blondes.v1 import game_pb2
from blondes.v1.journal_pb2 import Deal, Entry, Member, Opening, Reveal, SealedGift
from blondes_node import rules
from blondes_node.deal import SECRET_BYTES, promise_of
from blondes_node.deal.seal import NONCE_BYTES, seal_gift
from blondes_node.match.match import Match
from blondes_node.storage.schema import FILE_NAME, open_to_write
from blondes_node.wire.convert import move_message
from tests.support.rounds import NAMES, choices

LONG_AGO = 1_700_000_000


def id_of(number):
    return random.Random(number).randbytes(8).hex()


def store_matches(folder, numbers, rounds=1, cut=0, changes=None, **fields):
    """Match N is the same in every folder, and started N seconds after LONG_AGO. `cut` entries lack at its end.

    `changes` has, by round number, the `arrivals` and `departures` of its deal.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with closing(open_to_write(folder / FILE_NAME)) as db:
        db.execute("BEGIN")
        for number in numbers:
            opening = Opening(
                match_id=id_of(number),
                match_number=number,
                settings=game_pb2.Settings(seats=3, rounds=rounds),
                **{
                    "members": [Member(id=name, name=name) for name in NAMES[:3]],
                    "table_id": "salon",
                    "table_name": "Salon",
                    "started_at": LONG_AGO + number,
                    **fields,
                },
            )
            entries = play(opening, random.Random(number), changes)[: -cut or None]
            key = db.execute(
                "INSERT INTO matches (id, table_id, table_name, number, dedicated_pin, final_length) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                [opening.match_id, opening.table_id, opening.table_name, number, opening.dedicated_pin, len(entries)],
            ).lastrowid
            rows = [(key, position, entry, zlib.crc32(entry)) for position, entry in enumerate(entries, 1)]
            db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)
        db.execute("COMMIT")


def play(opening, rng, changes=None):
    match, entries = Match(opening), [Entry(epoch=1, opening=opening)]

    def add(**kind):
        entries.append(Entry(epoch=1, **kind))
        match.fold(len(entries), entries[-1])
        assert not match.fault

    while not match.over:
        secret = rng.randbytes(SECRET_BYTES)
        add(
            deal=Deal(
                promise=promise_of(match.id, match.next_round, secret), **(changes or {}).get(match.next_round, {})
            )
        )
        match.unlock(secret)
        for exchange in match.round.exchanges:
            seat, nonce = exchange.receiver, rng.randbytes(NONCE_BYTES)
            sealed = seal_gift(secret, match.decision_id(seat), match.round.hands[seat][: exchange.size], nonce)
            add(gift=SealedGift(seat=seat, sealed=sealed))
        while not match.round.over:
            move = rules.Move(match.round.turn, rng.choice(choices(match.round)))
            add(move=move_message(move, game_pb2.ACTOR_PLAYER))
        add(reveal=Reveal(secret=secret))
    return [entry.SerializeToString() for entry in entries]
