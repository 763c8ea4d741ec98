"""Evenings at several tables, with people who come and go."""

import json
import threading
from collections import defaultdict
from contextlib import contextmanager
from statistics import mean

import pytest

from tests.support.terminal import BETWEEN_PRESSES_SECONDS, ENTER

pytestmark = [pytest.mark.long, pytest.mark.timeout(600)]


def exported(evening):
    home = evening.home(evening.laptop)
    listed = evening.processes.run("history", "--json", home=home).json_lines()
    return [json.loads(evening.processes.run("export", each["match"], home=home).stdout) for each in listed]


def counted(records):
    """Matches, wins and mean points by name, from the rules alone."""
    points = defaultdict(list)
    for record in records:
        last = record["rounds"][-1]
        podium = sorted((last["seats"][seat] for seat in last["finish"]), key=lambda name: -record["scores"][name])
        for place, name in enumerate(podium):
            if name not in record.get("house_bots", {}):
                points[name].append(100 * (1 - place / (len(podium) - 1)))
    return {name: (len(hers), hers.count(100), pytest.approx(mean(hers))) for name, hers in points.items()}


def announced(evening):
    assert evening.party.wait() == 0, evening.party
    standings = evening.party.json_lines()[-1]["standings"]
    return {each["name"]: (each["matches"], each["wins"], each["points"]) for each in standings}


def tables(witness):
    """The names of the players, by table number."""
    overview = witness.table["party"]["tables"]
    return {table["number"]: {player["name"] for player in table.get("players", [])} for table in overview}


def in_match(witness, number):
    party = witness.table["party"]
    return party["matchNumber"] == number and any(table.get("round") for table in party["tables"])


def go_on_until(phones, condition, what):
    """Each taps the main button when she is waited for, and on the podium."""

    def there():
        if found := condition():
            return found
        for phone in phones:
            if (now := phone.now).get("turn") or now.get("screen") == "podium":
                phone.try_to_tap("#go")

    return phones[0].until(there, what, timeout=240)


@contextmanager
def pressing_enter(terminals):
    done = threading.Event()

    def press():
        while not done.wait(BETWEEN_PRESSES_SECONDS):
            for terminal in terminals:
                terminal.press(ENTER)

    thread = threading.Thread(target=press)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def test_fourteen_play_three_matches_though_two_come_late_one_leaves_and_a_keeper_dies(evening):
    evening.throw(guests=12, matches=3, rounds=2)
    ada, zoe = evening.phone("Ada").sit(evening.phone_url), evening.phone("Zoé")
    witness = evening.friend("Witness", spectator=True)
    terminals = [evening.terminal(name) for name in ("Bea", "Cléo")]
    bots = {
        name: evening.keeper(name, "--matches", 3, "--wait", 120) for name in (f"Bot {each}" for each in "ABCDEFGHI")
    }
    ada.sees(round=1)

    zoe.sit(evening.phone_url)
    bots["Bot J"] = evening.keeper("Bot J", "--matches", 3)
    witness.until(lambda: "Bot J" in json.dumps(witness.table["party"]["tables"]))
    with pressing_enter(terminals):
        go_on_until([ada, zoe], lambda: in_match(witness, 2), "the second match")
        zoe.sees(round=1)
        zoe.leave()
        go_on_until([ada], lambda: in_match(witness, 3), "the third match")
        company = next(names for names in tables(witness).values() if "Ada" in names)
        bots.pop(min(company & bots.keys())).kill()
        go_on_until([ada], lambda: ada.now.get("link") == "ended", "the end of the party")

    standings, records = announced(evening), exported(evening)
    assert standings == counted(records)
    assert {name: matches for name, (matches, _, _) in standings.items() if matches != 3} == {"Zoé": 1}
    assert (len(standings), len(records)) == (14, 9)
    assert any("changing-company" in record.get("features", []) for record in records)


def test_the_same_command_carries_the_evening_on_after_the_organisers_laptop_dies(evening):
    evening.throw(guests=7, matches=3)
    ada = evening.phone("Ada").sit(evening.phone_url)
    witness = evening.friend("Witness", spectator=True)
    for name in "ABCDEF":
        evening.keeper(f"Bot {name}", "--matches", 3, "--wait", 120)
    go_on_until([ada], lambda: in_match(witness, 2), "the second match")
    hand = ada.play_until(screen="trick", turn=True)["hand"]
    witness.until(lambda: sum(bool(table.get("round")) for table in witness.table["party"]["tables"]) == 1)

    evening.strike("kill")
    ada.sees(lambda now: now["origin"] != evening.door, link="live", hand=hand)
    ada.play_until(screen="podium")
    evening.throw(guests=7, matches=3)
    go_on_until([ada], lambda: ada.now.get("link") == "ended", "the end of the party")

    standings = announced(evening)
    assert standings == counted(exported(evening))
    assert [matches for matches, _, _ in standings.values()] == [3] * 7


def test_the_one_code_finds_her_at_another_table_and_the_tv_goes_round_them_all(evening):
    evening.throw(guests=7)
    friends = [evening.friend(name, None) for name in ("Bea", "Cléo", "Dora", "Eve", "Fanny", "Gaby")]
    ada, tv = evening.phone("Ada").sit(evening.phone_url), evening.tv()
    hand = ada.play_until(screen="trick", turn=True)["hand"]
    assert "Ada" in tables(friends[0])[2]

    ada.new_tab()
    ada.scan(evening.phone_url)
    ada.sees(link="live", hand=hand)

    def watched():
        return {each["number"] for each in friends[0].table["party"]["tables"] if each.get("spectators")}

    tv.scan(evening.tv_url)
    for number in (1, 2, 1):
        friends[0].until(lambda number=number: watched() == {number}, f"the TV to be at table {number}")
        tv.sees(link="live", round=1, hand=[])


def test_a_locked_party_turns_a_guest_away_until_it_opens_and_a_barred_one_for_good(evening):
    evening.throw()
    bea = evening.friend("Bea")
    ada = evening.phone("Ada").sit(evening.phone_url)
    ada.leave()
    bea.until(lambda: "Ada" not in bea.players)
    bea.act(lock={"locked": True})
    ada.tap("#start-over")
    ada.sees(link="outside")
    ada.tap_until(lambda now: "lock" in now["status"])

    bea.act(lock={"locked": False})
    ada.tap_until(lambda now: now["link"] == "live")
    bea.act(remove={"id": bea.until(lambda: bea.players.get("Ada"))["id"], "bar": True})
    ada.tap("#start-over")
    ada.give_name()

    ada.sees(screen="ended")
    assert "Ada" not in bea.players
