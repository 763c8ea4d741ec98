"""Real processes of 1.0.0 and of today keep one match, and either takes it over from the other."""

import json
import re
from contextlib import closing

import pytest

from blondes_client import Client, Finder
from blondes_client.sdk.listing import describe
from blondes_node.storage.reader import JournalReader
from blondes_node.wire.dial import dial
from tests.support.releases import NEVER_STANDS, TODAY
from tests.support.tables import DEADLINE_SECONDS, eventually, listening, until

LOCAL = ("--interface", "127.0.0.1")
# It keeps the match in the middle of its second round until the test lets it go.
PATIENT = """
import pathlib, time
import blondes_client

class Patient(blondes_client.Bot):
    def on_round_start(self, view):
        print("Thinking with", blondes_client.__file__)

    def play(self, view):
        while view.round == 2 and len(view.moves) >= 6 and not pathlib.Path(__file__).with_name("go").exists():
            pathlib.Path(__file__).with_name("held").touch()
            time.sleep(0.05)
        return min(view.legal, default=None)
"""


def entries_in(home, match_id):
    [path] = home.glob("slots/*/journal.sqlite")
    with closing(JournalReader(path)) as journal:
        return tuple(journal.load(match_id).entries)


async def version_of(node):
    connection = await dial(node.addresses, node.pin, DEADLINE_SECONDS)
    try:
        return (await describe(connection, DEADLINE_SECONDS)).version
    finally:
        await connection.close()


@pytest.mark.long
@pytest.mark.parametrize("direction", ["from 1.0.0 to today", "from today to 1.0.0"])
async def test_a_keeper_of_the_other_version_takes_over_from_a_killed_host(old, processes, tmp_path, direction):
    first, second = (old, TODAY) if direction == "from 1.0.0 to today" else (TODAY, old)
    versions = {"Voter": first, "Heir": second}
    (strategy := tmp_path / "patient.py").write_text(PATIENT, "utf-8")
    table = "--seats 3 --bots 1 --level master --rounds 3 --pace 0 --clock 0 --rule pass-locks-out --local-keepers"
    host = first.start(processes, "host", "--dedicated", "--json", "--port", 0, *table.split(), *LOCAL)
    opened = host.next_json()
    bots = {
        name: version.start(
            processes,
            *("bot", opened["invite"], "--name", name, "--strategy", strategy, *LOCAL),
            first=NEVER_STANDS if name == "Voter" else "",
            home=tmp_path / name,
        )
        for name, version in versions.items()
    }
    await eventually((tmp_path / "held").exists, 2 * DEADLINE_SECONDS)

    async with listening() as discovery:
        finder = Finder(discovery)
        listing = await finder.find(opened["invite"], DEADLINE_SECONDS)
        async with await Client.join(listing, "Witness", finder=finder, spectator=True) as witness:
            keepers = {keeper.name: keeper.node for keeper in witness.state.table.keepers}
            found = {name: await version_of(node) for name, node in keepers.items()}
            assert found == {"": first.number, "Voter": first.number, "Heir": second.number}
            moves, match_id = list(witness.state.moves), witness.state.table.match_id
            # Nobody votes for a keeper who is behind her.
            await eventually(lambda: len({entries_in(tmp_path / name, match_id) for name in bots}) == 1)

            host.kill()

            await until(witness, lambda state: state.table.host.node.pin == keepers["Heir"].pin and state.round)
            assert (witness.state.round.number, witness.state.moves[: len(moves)]) == (2, moves)
    (tmp_path / "go").touch()

    assert [bot.wait() for bot in bots.values()] == [0, 0], bots
    [ending] = {re.search("The match is over: (.*)[.]", bot.stdout)[1] for bot in bots.values()}
    scores = {name: int(points) for name, points in (each.rsplit(" ", 1) for each in ending.split(", "))}
    assert sum(scores.values()) == 3 * (2 + 1)
    for name, version in versions.items():
        # Its own words, from its worker, and so no AUDIT FAILED.
        [said] = set(bots[name].stderr.splitlines())
        assert said.startswith("Thinking with") and (str(old.folder) in said) == (version is old)

    # Each version reads the home that the other played in, and judges what the other exports.
    exports = {name: version.run(processes, "export", home=tmp_path / name) for name, version in versions.items()}
    assert json.loads(exports["Voter"].stdout) == json.loads(exports["Heir"].stdout)
    for name, other in {"Voter": second, "Heir": first}.items():
        (record := tmp_path / f"{name}.json").write_text(exports[name].stdout, "utf-8")
        verdict = other.run(processes, "verify", "--require-proofs", record)
        assert verdict.returncode == 0 and "No fault found in 3 rounds." in verdict.stdout, verdict
        [match] = other.run(processes, "history", "--json", home=tmp_path / name).json_lines()
        assert (match["finished"], match["scores"], match["fault"]) == (True, scores, None)


@pytest.mark.long
def test_1_0_0_hosts_and_plays_on_in_a_home_that_today_made(old, processes):
    table = ("--table", "Salon", "--seats", 3, "--bots", 2, "--rounds", 1, "--pace", 0, "--matches", 1, "--port", 0)
    pins = set()
    for version in TODAY, old:
        host = version.start(processes, "host", "--dedicated", "--json", *table, *LOCAL)
        pins.add((opened := host.next_json())["pin"])
        bot = version.run(processes, "bot", opened["invite"], "--name", "Ada", *LOCAL)
        assert (bot.returncode, bot.stderr, host.wait()) == (0, "", 0), (bot, host)

    history = old.run(processes, "history", "--json")

    assert len(pins) == 1
    assert (history.returncode, history.stderr) == (0, "")
    assert [(match["finished"], match["fault"]) for match in history.json_lines()] == [(True, None)] * 2
