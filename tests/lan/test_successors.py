"""Cuts that heal: nothing that was played is taken back, and whoever was away sees how it ended."""

import time

import pytest

from blondes_node.hosting.recovery import PATIENCE_SECONDS
from tests.support.lan.party import TABLE
from tests.support.processes import wait_until
from tests.support.releases import install
from tests.support.terminal import PODIUM

pytestmark = pytest.mark.long

SLOW_BOT = """
import time
from blondes_client import Bot

class Slow(Bot):
    def play(self, view):
        time.sleep(0.1)
        return view.legal[0] if view.legal else None
"""


def turns(player, since):
    return len({(line["round"], line["moves"]) for line in player.lines if line["time"] > since})


def never_went_back(player):
    seen = [(line["round"], line["moves"]) for line in player.lines if line["round"]]
    return seen == sorted(seen) and len({line["match"] for line in player.lines} - {""}) == 1


def three_keepers_and_a_terminal(party, rounds):
    """The terminal is then cut off, and continues alone."""
    laptop = party.lan.machine()
    zoe = party.terminal(laptop, "join", TABLE, "--name", "Zoé")
    options = ("--rounds", rounds, "--clock", 1, "--pace", 0.05)
    for _ in range(3):
        party.player()
    ada, *guests = party.players
    ada.start("--host", 4, *options, "--think", 0.1)
    for guest in guests:
        guest.start("--think", 0.1)
    ada.sees(lambda line: len(line["connected"]) == 4)
    party.hold("all")
    ada.order(do="start")
    zoe.wait_for("to spare")

    laptop.cut()
    zoe.wait_for("probably you")
    zoe.press("c")
    zoe.wait_for("You now host the table.")
    party.hold(None)
    return zoe, laptop


def history(party, laptop):
    command = party.blondes(laptop, "history", "--json")
    assert command.wait() == 0
    return command.json_lines()


def test_a_player_who_continues_alone_gets_her_seat_back_in_the_match_that_the_others_played_on(party):
    zoe, laptop = three_keepers_and_a_terminal(party, rounds=99)
    ada, cut_at = party.players[0], time.monotonic()
    wait_until(lambda: turns(ada, cut_at) >= 40, "forty turns")

    laptop.mend()

    zoe.wait_for("played on without you")
    ada.sees(lambda line: "Zoé" in line["connected"] and "Zoé" in line["in_reach"], host="Ada")
    assert all(map(never_went_back, party.players))
    assert not any(line["successor"] for player in party.players for line in player.lines)
    listed = {each["match"] == ada.now["match"]: each["set_aside"] for each in history(party, laptop)}
    assert listed == {True: False, False: True}


def test_if_the_others_have_finished_meanwhile_she_is_shown_their_podium(party):
    zoe, laptop = three_keepers_and_a_terminal(party, rounds=1)
    ada = party.players[0]
    scores = ada.sees(phase="finished")["scores"]

    laptop.mend()

    zoe.wait_for("played on without you")
    winner = max(scores, key=scores.get)
    zoe.wait_for("You win the match!" if winner == "Zoé" else f"{winner} wins {PODIUM[0]}")
    assert all(map(never_went_back, party.players))


def test_a_bot_of_1_0_0_that_followed_a_successor_is_led_back_to_the_real_match(party, lan, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_BOT)
    machine, arguments = lan.machine(), ("bot", TABLE, "--no-node", "--name", "Old", "--strategy", tmp_path / "slow.py")
    old = {"PYTHONPATH": install("1.0.0").search_path}
    party.processes.start(*arguments, prefix=machine.prefix, home=tmp_path / "old", env=old)
    ada, _, cleo = party.open_table(3, "--clock", 1, others=1, hold=None, flags=("--think", 0.2))
    lan.split(cleo.machine, machine)
    cleo.sees(stalled=True, missing=["Ada", "Bea"])
    cleo.order(do="continue_here")
    cleo.sees(host="Cléo", connected=["Cléo", "Old"])
    ada.sees(connected=["Ada", "Bea"])

    lan.heal()

    ada.sees(connected=["Ada", "Bea", "Cléo", "Old"])
    assert never_went_back(ada)


def test_a_dedicated_host_that_is_cut_off_with_one_player_waits_and_the_two_rejoin_the_others(party, lan):
    server = lan.machine()
    flags = ("--seats", 4, "--rounds", 99, "--clock", 1, "--pace", 0.05)
    party.blondes(server, "host", "--dedicated", "--table", TABLE, *flags)
    *three, dora = [party.player() for _ in range(4)]
    for player in party.players:
        player.start("--think", 0.2, *["--no-node"] * (player is dora))
    match = dora.sees(lambda line: line["moves"] and len(line["keepers"]) == 4)["match"]

    lan.split(server, dora.machine)
    time.sleep(PATIENCE_SECONDS + 15)
    played = three[0].now["round"]
    lan.heal()

    dora.sees(lambda line: line["round"] >= played > 1, match=match, link="CONNECTED", stalled=False)
    three[0].sees(lambda line: line["in_reach"] == line["keepers"] and len(line["connected"]) == 4)
    assert all(map(never_went_back, party.players))


@pytest.mark.parametrize("flags", [(), ("--no-node",)], ids=["keepers", "plain clients"])
def test_three_of_six_who_are_cut_off_until_just_after_the_last_card_are_given_the_scores(party, lan, tmp_path, flags):
    (tmp_path / "slow.py").write_text(SLOW_BOT)
    server, *machines = [lan.machine() for _ in range(7)]
    options = ("--seats", 6, "--rounds", 1, "--clock", 1, "--pace", 0, "--matches", 1)
    host = party.blondes(server, "host", "--dedicated", "--json", "--table", TABLE, *options)
    watcher = party.blondes(server, "watch", host.next_json()["invite"], "--json")
    watcher.next_json()
    bots = [party.blondes(machine, "bot", TABLE, "--strategy", tmp_path / "slow.py", *flags) for machine in machines]
    watcher.next_json(lambda line: sum(line.get("update", {}).get("round", {}).get("cards_left", [99])) < 30)

    lan.split(*machines[3:])
    scores = host.next_json(lambda line: line["event"] == "match_ended")["scores"]
    time.sleep(4)
    lan.heal()

    assert [process.wait() for process in (*bots, host)] == [0] * 7
    result = "The match is over: " + ", ".join(f"{name} {points}" for name, points in scores.items())
    assert [result in bot.stdout for bot in bots] == [True] * 6
