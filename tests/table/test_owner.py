"""The waiting room, and what the owner may do."""

import pytest

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.sdk.client import Link
from tests.support.tables import eventually, finished, play_until, refused, until


def names(client):
    return [player.name for player in client.state.table.players]


def configure(**settings):
    return pb.Action(configure=pb.Configure(settings=game_pb2.Settings(**settings)))


def give_seat(place, spectator):
    return pb.Action(give_seat=pb.GiveSeat(player_id=place, spectator_id=spectator.state.viewer_id))


async def test_a_second_marie_becomes_marie_2(party):
    listing = await party.table(await party.node())

    *_, third = [await party.join(listing, name) for name in ("Marie", " marie", "MARIÉ\x1b\u202e")]

    assert names(third) == ["Marie", "marie 2", "MARIÉ 3"]


async def test_a_players_table_is_out_of_sight_until_its_owner_has_joined(party):
    node = await party.node()
    listing = await party.table(node)
    assert not node.describe().tables

    ada = await party.join(listing, "Ada")

    assert [table.free_seats for table in node.describe().tables] == [2]
    assert ada.state.table.owner_id == ada.state.viewer_id


async def test_a_full_table_and_a_match_under_way_each_have_their_refusal(party):
    listing = await party.table(await party.node())
    ada, *_ = [await party.join(listing, name) for name in ("Ada", "Cléo", "Dora")]

    with refused(pb.REASON_TABLE_FULL):
        await party.join(listing, "Bea")
    await ada.act(pb.Action(start=pb.Start()))
    with refused(pb.REASON_MATCH_UNDER_WAY):
        await party.join(listing, "Bea")


async def test_the_owner_adds_and_removes_bots_and_changes_only_the_settings_that_she_names(party):
    ada = await party.join(await party.table(await party.node()), "Ada")

    await ada.act(configure(seats=4, clock_seconds=0))
    for strategy in ("", "lowest", "random"):
        await ada.act(pb.Action(add_bot=pb.AddBot(strategy=strategy)))
    with refused(pb.REASON_TABLE_FULL):
        await ada.act(pb.Action(add_bot=pb.AddBot()))
    with refused(pb.REASON_TABLE_FULL):
        await ada.act(configure(seats=3))
    await ada.act(pb.Action(remove=pb.Remove(id=ada.state.table.players[2].id)))

    assert [player.house_bot for player in ada.state.table.players] == ["", "casual", "random"]
    settings = ada.state.table.settings
    assert (settings.seats, settings.rounds, settings.clock_seconds, settings.pace) == (4, 1, 0, 0)


async def test_settings_out_of_bounds_are_refused(party):
    ada = await party.join(await party.table(await party.node()), "Ada")
    before = ada.state.table.settings

    for bad in (
        {"seats": 2},
        {"rounds": 0},
        {"pace": float("nan")},
        {"clock_seconds": -1},
        {"house_rules": game_pb2.HouseRules(target_score=0)},
    ):
        with refused(pb.REASON_MALFORMED):
            await ada.act(configure(**bad))

    assert ada.state.table.settings == before


async def test_only_the_owner_starts_removes_and_configures(party):
    listing = await party.table(await party.node(), seats=4, bots=("lowest",))
    ada, bea = await party.join(listing, "Ada"), await party.join(listing, "Bea")
    zoe = await party.join(listing, "Zoé", spectator=True)

    for action in (
        pb.Action(start=pb.Start()),
        configure(rounds=9),
        pb.Action(add_bot=pb.AddBot()),
        pb.Action(remove=pb.Remove(id=ada.state.viewer_id)),
        pb.Action(lock=pb.Lock(locked=True)),
        pb.Action(mute=pb.Mute(id=zoe.state.viewer_id, muted=True)),
        pb.Action(pardon=pb.Pardon()),
        pb.Action(admit=pb.Admit(spectator_id=zoe.state.viewer_id)),
        pb.Action(drop=pb.Drop(player_id=ada.state.table.players[0].id)),
        pb.Action(stand_in=pb.StandIn(active=True, player_id=ada.state.viewer_id)),
        give_seat(ada.state.table.players[0].id, zoe),
    ):
        with refused(pb.REASON_NOT_OWNER):
            await bea.act(action)
        with refused(pb.REASON_NOT_A_PLAYER):
            await zoe.act(action)


async def test_while_the_owner_is_away_the_longest_seated_acts_for_her(party):
    listing = await party.table(await party.node())
    ada, bea, _ = [await party.join(listing, name) for name in ("Ada", "Bea", "Cléo")]

    await ada.close()
    await until(bea, lambda state: state.table.owner_id == state.viewer_id)
    await bea.act(configure(rounds=9))
    await party.rejoin(ada.seat)

    await until(bea, lambda state: state.table.owner_id == ada.state.viewer_id)


async def test_a_removed_players_token_is_dead_even_at_the_next_host(party):
    nodes, (ada, bea, cleo, dora) = await party.match(4, keepers=3)

    await ada.act(pb.Action(remove=pb.Remove(id=dora.state.viewer_id)))
    await eventually(lambda: dora.link is Link.ENDED)
    await party.crash(nodes[0])
    again = await party.rejoin(dora.seat)

    assert dora.ending.reason == pb.REASON_REMOVED
    with refused(pb.REASON_REMOVED):
        await until(again, lambda state: state.viewer_id)
    await play_until([ada, bea, cleo], finished)


async def test_a_latecomer_takes_a_house_bots_seat_and_score_between_rounds(party):
    _, (ada,) = await party.match(1, bots=("lowest", "lowest"), rounds=2)
    zoe = await party.join(party.listing, "Zoé", spectator=True)
    bot = ada.state.table.players[0].id
    await zoe.act(pb.Action(ask_seat=pb.AskSeat()))
    await until(ada, lambda state: [each.wants_seat for each in state.table.spectators] == [True])

    await ada.act(give_seat(bot, zoe))
    assert ada.state.table.spectators[0].promised_player_id == bot
    await play_until([ada], lambda state: state.results)

    await until(zoe, lambda state: state.me and state.round.number == 2)
    result = zoe.state.results[0]
    assert (zoe.state.viewer_id, zoe.state.me.name, zoe.seat.spectator) == (bot, "Zoé", False)
    assert zoe.state.me.score == result.points[list(result.player_ids).index(bot)]
    await play_until([ada, zoe], finished)


async def test_an_absent_players_seat_goes_to_her_new_machine_but_a_present_ones_does_not(party):
    _, (ada, bea, cleo) = await party.match(3)
    phone = await party.join(party.listing, "Bea", spectator=True)
    with refused(pb.REASON_NO_SUCH_PLAYER):
        await ada.act(give_seat(bea.state.viewer_id, phone))
    await bea.close()
    await until(ada, lambda state: not state.table.players[1].connected)

    await ada.act(give_seat(bea.state.viewer_id, phone))

    await until(phone, lambda state: state.me)
    assert (phone.state.me.name, phone.state.hand) == ("Bea", bea.state.hand)
    with refused(pb.REASON_REMOVED):
        await until(await party.rejoin(bea.seat), lambda state: state.viewer_id)
    await play_until([ada, phone, cleo], finished)


async def test_a_spectator_who_asks_in_the_waiting_room_is_seated(party):
    listing = await party.table(await party.node())
    await party.join(listing, "Ada")
    zoe = await party.join(listing, "Zoé", spectator=True)

    await zoe.act(pb.Action(ask_seat=pb.AskSeat()))

    assert names(zoe) == ["Ada", "Zoé"] and zoe.state.me


@pytest.mark.parametrize("who", ["herself", "the owner"])
async def test_a_stand_in_plays_when_asked(party, who):
    _, (ada, bea, cleo) = await party.match(3)
    asker = bea if who == "herself" else ada

    await asker.act(pb.Action(stand_in=pb.StandIn(active=True, player_id=bea.state.viewer_id)))

    await play_until([ada, cleo], finished)
    assert game_pb2.ACTOR_STAND_IN in {move.actor for move in ada.state.results[0].moves}


async def test_a_rematch_starts_with_a_new_draw_and_adds_to_the_standings(party):
    _, clients = await party.match(3)
    await play_until(clients, finished)
    first = clients[0].state.table

    await clients[0].act(pb.Action(start=pb.Start()))
    await until(clients[0], lambda state: state.table.match_number == 2 and state.round)
    assert not clients[0].state.results and not any(player.score for player in clients[0].state.table.players)
    await play_until(clients, finished)

    second = clients[0].state.table
    assert second.match_id != first.match_id
    assert {each.name: (each.matches, each.points) for each in second.standings} == {
        a.name: (2, a.score + b.score) for a, b in zip(first.players, second.players, strict=True)
    }
    assert sum(each.wins for each in second.standings) == 2


async def test_a_players_table_closes_when_the_last_player_has_left(party):
    node = await party.node()
    listing = await party.table(node)
    ada, zoe = await party.join(listing, "Ada"), await party.join(listing, "Zoé", spectator=True)

    await ada.leave()

    await eventually(lambda: zoe.link is Link.ENDED)
    assert zoe.ending.reason == pb.REASON_TABLE_CLOSED and not node.describe().tables


async def test_a_table_that_everybody_left_after_its_match_does_not_come_back(party):
    nodes, clients = await party.match(3, keepers=3)
    await play_until(clients, finished)
    replica = nodes[0]._manager.latest(clients[0].seat.table_id)
    for client in clients:
        await client.leave()
    await eventually(lambda: not nodes[0]._manager.tables)

    nodes[0]._manager.changed(replica)

    assert not nodes[0]._manager.tables


async def test_whoever_is_given_the_place_of_an_owner_who_left_does_not_become_the_owner(party):
    _, (ada, bea, cleo) = await party.match(3, rounds=2)
    zoe = await party.join(party.listing, "Zoé", spectator=True)
    await ada.leave()
    await until(bea, lambda state: state.table.owner_id == state.viewer_id)

    await bea.act(give_seat(ada.state.viewer_id, zoe))
    await play_until([bea, cleo], lambda state: state.results)

    await until(zoe, lambda state: state.me)
    assert zoe.state.table.owner_id == bea.state.viewer_id
