"""A busy dedicated host, killed again and again at random moments, and what its journal holds each time."""

import asyncio
import contextlib
import itertools
import random
import shutil
import sqlite3
from dataclasses import dataclass, field

from blondes.v1 import table_pb2
from blondes_client.sdk.client import Client
from blondes_client.sdk.listing import Listing
from blondes_node.match.match import fold_journal
from blondes_node.storage.reader import JournalReader
from blondes_node.storage.schema import FILE_NAME
from blondes_node.table.dealer import choice_in
from blondes_node.wire.refusal import Refused
from tests.support.processes import Processes, free_port
from tests.support.tables import NAMES, eventually, finished, lowest_action

SEATS = 3
# Long enough for some kills to fall in a checkpoint, and short enough for others to fall just after the restart.
LONGEST_RUN_SECONDS = 0.5


@dataclass
class Tally:
    kills: int = 0
    acknowledged: int = 0
    lost: set[str] = field(default_factory=set)
    """The ids of decisions whose answer was acknowledged, and is not in the file."""


async def kill_a_busy_host(folder, kills, tables, seed):
    """Raises if the file does not open, is damaged, or if play does not go on from it."""
    rng, tally, answers = random.Random(seed), Tally(), {}
    home, port = folder / "home", free_port()
    options = [
        "--interface",
        "127.0.0.1",
        "--port",
        port,
        "--tables",
        tables,
        "--seats",
        SEATS,
        "--pace",
        0,
        "--rounds",
        99,
    ]
    async with contextlib.AsyncExitStack() as stack:
        processes = stack.enter_context(Processes(folder))
        for _ in range(kills):
            host = processes.start("host", "--dedicated", "--json", "--table", f"Kills {port}", *options, home=home)
            if not answers:
                for _ in range(tables):
                    await _fill_table(stack, await asyncio.to_thread(host.next_json), answers)
            busy = len(answers) + 10 * tables
            await eventually(lambda busy=busy: len(answers) >= busy)
            await asyncio.sleep(rng.random() * LONGEST_RUN_SECONDS)
            host.kill()
            tally.kills += 1
            # Acknowledgements that were already on their way count too.
            await asyncio.sleep(0.1)
            tally.lost |= missing_from(_copy_of_journal(home, folder / "copy"), answers)
    tally.acknowledged = len(answers)
    return tally


def missing_from(path, answers):
    with contextlib.closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    stored = {}
    with contextlib.closing(JournalReader(path)) as reader:
        for saved in map(reader.load, reader.match_ids()):
            match = fold_journal(saved.entries)
            if match.in_round:
                match.unlock(saved.secret)
            assert match.fault is None
            for player_id, decision in itertools.product(match.members, answers):
                if made := match.answers.made_by(player_id, decision):
                    stored[decision] = made.choice
    return {decision for decision, choice in answers.items() if stored.get(decision, "lost") != choice}


def _copy_of_journal(home, folder):
    """Opening a file repairs it, and the next host must meet it as the kill left it."""
    (journal,) = home.rglob(FILE_NAME)
    shutil.rmtree(folder, ignore_errors=True)
    return shutil.copytree(journal.parent, folder) / FILE_NAME


async def _fill_table(stack, line, answers):
    summary = table_pb2.TableSummary(id=line["table_id"], name=line["table"])
    listing = Listing(summary, line["pin"], (line["address"],), "", "", "")
    for name in NAMES[:SEATS]:
        client = await stack.enter_async_context(await Client.join(listing, name))
        stack.callback(asyncio.create_task(_play(client, answers)).cancel)


async def _play(client, answers):
    state = client.state
    with contextlib.suppress(Refused):
        while True:
            await client.until(lambda state: finished(state) or (state.decision and state.decision.id not in answers))
            if finished(state):
                await client.rematch()
                await client.until(lambda state: not finished(state))
            elif state.decision:
                action = lowest_action(state.decision, state.hand)
                await client.act(action)
                answers[action.decision_id] = choice_in(action)
