"""The table's lines are whole, true, and said once."""

import pytest

from blondes.v1 import game_pb2
from blondes_client.locale import set_language
from blondes_client.sdk.client import Change
from blondes_client.tui.keys import ENTER
from tests.support.tables import eventually, finished, play_until


async def test_a_notice_never_leaves_half_of_the_guides_advice(party, look_at):
    _, clients = await party.match(house_rules=game_pb2.HouseRules(no_first_tribute=True))
    screen = await look_at(
        next(client for client in clients if client.state.hand.seat == 0), guide=True, animations=False
    )
    await screen.sees("Be the first to get rid")
    await screen.press_calmly(ENTER)
    await screen.sees("It is not your turn yet.")
    assert "Be the first to get rid" not in screen.text()


async def test_somebody_who_leaves_the_podium_is_not_also_said_to_be_away(party, look_at):
    _, (ada, bea, cleo) = await party.match()
    await play_until([ada, bea, cleo], finished)
    screen, leaver, quitter = await look_at(ada), bea.seat.name, cleo.seat.name
    await bea.leave()
    await cleo.close()
    await eventually(lambda: f"{quitter} is away." in screen.told)
    assert [line for line in screen.told if line.startswith(leaver)] == [f"{leaver} leaves the table."]


async def test_a_takeover_does_not_call_away_those_who_are_still_on_their_way(party, look_at):
    _, (ada, bea, _cleo) = await party.match()
    screen = await look_at(bea)
    table = game_pb2.Table()
    table.CopyFrom(bea.state.table)
    for player in table.players:
        player.connected = player.id == bea.state.viewer_id
    bea.state.table = table
    screen.shell.screens[0].changed(Change(snapshot=True, old_host=game_pb2.Keeper(name=ada.seat.name)))
    assert [line for line in screen.told if line.endswith("is away.")] == [f"{ada.seat.name} is away."]


async def test_a_table_named_after_the_game_has_that_name_once_in_the_top_line(party, look_at):
    _, clients = await party.match(name="Les blondes")
    assert (await look_at(clients[0])).text().split("\n")[0].count("Les blondes") == 1


@pytest.mark.parametrize(("language", "words"), [("en", "and the table with it"), ("fr", "et la table non plus")])
async def test_with_no_other_keeper_nobody_is_told_to_wait_for_a_rematch(party, look_at, language, words):
    set_language(language)
    (node,), clients = await party.match()
    await play_until(clients, finished)
    screen = await look_at(clients[1])
    await node.close(set())
    await screen.sees(words)
