"""`blondes party --json`, as a program would drive it."""

import asyncio
import signal
from urllib.parse import urlsplit

import pytest

from blondes.v1 import table_pb2 as pb
from tests.support.connect import Phone, fetch
from tests.support.needs import need
from tests.support.tables import finished

HERE = ("--interface", "127.0.0.1")
PARTY = ("party", "--json", "--port", 0, "--http-port", 0, "--rounds", 1, "--pace", 0, *HERE)


async def test_a_phone_and_a_bot_play_two_matches_and_the_last_line_has_the_standings(processes, tmp_path, blondes):
    flags = ("--table", "Fête", "--guests", 2, "--bots", 1, "--matches", 2, "--passphrase", "sesame", "--local-keepers")
    host = processes.start(*PARTY, *flags)
    first = await asyncio.to_thread(host.next_json)
    url, tv = urlsplit(first["phone_url"]), urlsplit(first["tv_url"])
    table_id, ticket = url.fragment.split(".")
    bot = processes.start("bot", first["invite"], "--matches", 2, "--passphrase", "sesame", *HERE, home=tmp_path)
    phone = Phone(url.port, table_id, "json")
    assert (await fetch(tv.port, tv.path)).status == 200 and "sesame" not in str(first)
    assert first["ssh"].encode() in (await fetch(url.port, "/laptop")).body

    await phone.join("Zoé", ticket=ticket)
    await phone.play_until(finished)
    await phone.act(rematch=pb.Rematch())
    podium = await phone.play_until(lambda news: finished(news) and news.table.match_number == 2)

    assert [await asyncio.to_thread(each.wait) for each in (host, bot)] == [0, 0]
    _, *results, last = host.json_lines()
    assert first["table"] == "Fête" and first["port"] and podium.table.party.over
    assert [(line["event"], line["number"]) for line in results] == [("match_ended", 1), ("match_ended", 2)]
    means = {name: sum(100 - 50 * line["podium"].index(name) for line in results) / 2 for name in ("Zoé", "Bot")}
    assert last["event"] == "party_ended" and {each["matches"] for each in last["standings"]} == {2}
    assert {each["name"]: each["points"] for each in last["standings"]} == means
    assert [each["points"] for each in last["standings"]] == sorted(means.values(), reverse=True)
    assert "a spare way in" in bot.stdout
    assert blondes("history")[1].count("Fête") == 2


def test_stopped_by_hand_it_still_says_that_the_party_has_ended(processes):
    need(posix=True)
    host = processes.start(*PARTY)
    host.next_json()

    host.send_signal(signal.SIGINT)

    host.wait()
    assert host.json_lines()[-1] == {"event": "party_ended", "table": "The party", "standings": []}


@pytest.mark.parametrize("flags", [("--guests", 61), ("--guests", 0)])
def test_a_number_of_guests_out_of_range_is_wrong_usage(processes, flags):
    done = processes.run(*PARTY, *flags)

    assert done.returncode == 2 and "--guests" in done.stderr.splitlines()[-1]
