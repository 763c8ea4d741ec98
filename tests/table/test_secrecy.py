"""No hidden card, secret or token reaches anybody who may not see it."""

import logging
from random import Random

import pytest

from blondes.v1 import table_pb2 as pb
from blondes_node import deal, rules
from blondes_node.table.roster import hash_token
from blondes_node.wire.refusal import Refused
from tests.support.tables import NAMES, finished, lowest_action, play_until, until

SEATS = 5
# By seat. The payers' cards, the gifts and the hands that are never played are free to differ.
HANDS = (
    (1, 1, 2, 3, 4, 5, 6, 7, 8, 9),
    (1, 2, 2, 3, 4, 5, 6, 7, 8, 10),
    (1, 2, 3, 3, 4, 5, 6, 7, 9, 10),
    (1, 2, 3, 4, 4, 5, 6, 8, 9, 10),
    (5, 6, 7, 7, 8, 8, 9, 9, 10, 10),
)


async def transcript(party, monkeypatch, hands, viewer, plays):
    """All that one viewer, a seat or None for a spectator, is sent during the tribute and these plays."""
    monkeypatch.setattr(deal, "deal_hands", lambda secret, players: (hands, ()))
    monkeypatch.setattr(deal, "opening_draw", lambda secret, ids: [(i, (9 - n,)) for n, i in enumerate(ids)])
    node = await party.node("Ada")
    ids = Random(1)
    node._env.random_bytes = lambda count: (Random() if count > 8 else ids).randbytes(count)
    listing = await party.table(node, seats=SEATS)
    players = [await party.join(listing, name) for name in NAMES[:SEATS]]
    watcher = await party.join(listing, "Zoé", spectator=True)
    client = watcher if viewer is None else players[viewer]
    await until(client, lambda state: state.table.spectators and all(p.connected for p in state.table.players))
    heard = []
    client.subscribe(lambda change: heard.append(change.message))

    await players[0].act(pb.Action(start=pb.Start()))
    for each in (*players, watcher):
        await until(each, lambda state: state.round)
    for play in ("gift", "gift", *plays):
        await play_until([*players, watcher], lambda state: state.round and any(p.state.decision for p in players))
        mover = next(player for player in players if player.state.decision)
        await (mover.act(lowest_action(mover.state.decision, mover.state.hand)) if play == "gift" else mover.play(play))
    await play_until([*players, watcher], lambda state: True)
    # A snapshot in mid-round must say no more than the updates did.
    raw = await party.raw(listing)
    raw.token = client.seat.token
    heard.append(await raw.watch().read())
    return [_without_noise(m) for m in heard if m and m.WhichOneof("kind") in ("snapshot", "update")]


def _without_noise(message):
    """Hashes, times, the ticket and the node's own identity aside."""
    message = pb.SitResponse.FromString(message.SerializeToString())
    news = getattr(message, message.WhichOneof("kind"))
    news.round.ClearField("promise")
    news.round.ClearField("time_left_ms")
    if news.HasField("table"):
        for field in ("host", "keepers", "invite", "ticket"):
            news.table.ClearField(field)
    return message


def swapped(hands, first, second, ranks):
    """The same deal, but for one card each of two seats."""
    changed = [list(hand) for hand in hands]
    for seat, (out, back) in ((first, ranks), (second, ranks[::-1])):
        changed[seat].remove(out)
        changed[seat].append(back)
    return tuple(tuple(sorted(hand)) for hand in changed)


@pytest.mark.parametrize(
    ("viewer", "other_deal"),
    [
        # The Rousse pays a 9 instead of a 10.
        (None, swapped(HANDS, 3, 2, (10, 7))),
        (0, swapped(HANDS, 3, 2, (10, 7))),
        (4, swapped(HANDS, 3, 2, (10, 7))),
        # The Blonde pays 9 and 10 instead of two 10s.
        (1, swapped(HANDS, 4, 0, (10, 8))),
        (2, swapped(HANDS, 4, 0, (10, 8))),
        (3, swapped(HANDS, 4, 0, (10, 8))),
        # The Brune gives back 1 and 2 instead of two 1s.
        (2, swapped(HANDS, 0, 1, (1, 7))),
    ],
)
async def test_two_deals_that_differ_only_in_hidden_cards_look_the_same(party, monkeypatch, viewer, other_deal):
    plays = plays_legal_in_both(HANDS, other_deal)
    assert len(plays) > 25

    first = await transcript(party, monkeypatch, HANDS, viewer, plays)
    second = await transcript(party, monkeypatch, other_deal, viewer, plays)

    assert len(first) > len(plays) and first == second


def plays_legal_in_both(*deals):
    """The lowest play that both deals allow, or else a pass, for as long as the round can go on without ending."""
    rounds, plays = [rules.begin_round(hands, 1, rules.HouseRules()) for hands in deals], []
    for seat in (0, 1):
        rounds = [rules.give_back(each, seat, each.hands[seat][: rules.owed(each, seat)]) for each in rounds]
    while True:
        first, second = (rules.view_of(each, each.turn) for each in rounds)
        play = next((each for each in first.legal if each in second.legal), None)
        if play is None and first.to_beat is None:
            return plays
        forced = rules.pass_is_forced(rounds[0])
        rounds = [rules.move(each, each.turn, play)[0] for each in rounds]
        if rounds[0].over:
            return plays
        if not forced:
            plays.append(play)


async def test_the_comparison_sees_a_card_that_the_viewer_is_shown(party, monkeypatch):
    first = await transcript(party, monkeypatch, HANDS, 1, [])
    second = await transcript(party, monkeypatch, swapped(HANDS, 3, 2, (10, 7)), 1, [])

    assert first != second


async def test_only_the_two_players_of_an_exchange_are_sent_its_cards(party):
    _, clients = await party.match(5)
    watcher = await party.join(party.listing, "Zoé", spectator=True)
    heard = {client: [client.state.snapshot()] for client in (*clients, watcher)}
    for client, messages in heard.items():
        client.subscribe(lambda change, messages=messages: change.message and messages.append(change.message.update))

    await play_until([watcher, *clients], lambda state: state.moves)

    for client, messages in heard.items():
        assert not any(e.paid or e.returned for message in messages for e in message.round.exchanges)
        seat = client.state.hand.seat if client.state.hand else None
        shown = {(m.hand.exchange.payer, m.hand.exchange.receiver) for m in messages if m.hand.exchange.paid}
        assert shown == {pair for pair in ((4, 0), (3, 1)) if seat in pair}
    assert not any(message.HasField("hand") for message in heard[watcher])


async def test_no_snapshot_error_listing_or_log_line_holds_a_secret_or_a_token(party, caplog):
    caplog.set_level(logging.DEBUG)
    nodes, clients = await party.match(3, keepers=3)
    await play_until(clients, lambda state: state.moves)
    secret = nodes[0]._manager.tables[clients[0].seat.table_id].dealer.match.secret
    with pytest.raises(Refused) as refusal:
        await clients[0].play(None, "no such decision")

    shown = b"".join(
        [
            *(client.state.snapshot().SerializeToString() for client in clients),
            nodes[0].describe().SerializeToString(),
            str(refusal.value).encode(),
            repr([client.seat for client in clients]).encode(),
            caplog.text.encode(),
        ]
    )
    tokens = [client.seat.token for client in clients]
    for hidden in (secret, *map(hash_token, tokens), *map(bytes.fromhex, tokens)):
        assert hidden not in shown and hidden.hex().encode() not in shown
    await play_until(clients, finished)
    assert clients[0].state.results[0].secret == secret.hex()
