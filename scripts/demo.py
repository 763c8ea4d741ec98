"""Five real nodes play a round on this machine. The host is killed in mid-trick, and the trick goes on.

Everything stays on loopback and in a temporary folder. It takes under a minute, and needs no root.
"""

from _environment import enter

enter()

import argparse
import asyncio
import contextlib
import os
import random
import secrets
import subprocess
import sys
import tempfile
import threading
import time

from blondes.v1 import game_pb2, table_pb2
from blondes_client.app.session import NodeOptions, Session, TableRequest
from blondes_client.cli.frame import INTERRUPTED, run_async
from blondes_client.sdk.client import Change, Client
from blondes_client.sdk.seats import Seat
from blondes_client.sdk.state import State
from blondes_node.strategies import create
from blondes_node.wire.addresses import LOOPBACK
from blondes_node.wire.refusal import Refused

HOST, *GUESTS = NAMES = ("Ada", "Bea", "Chloe", "Dora", "Eve")
SETS = ("a", "a Paire of", "a Brelan of", "a Carré of", "a Quinté of")
MOVES_BEFORE_THE_KILL = 7
# Slow enough to read until the point is made, then quick.
SLOW_MOVES, SLOW_SECONDS, QUICK_SECONDS = 22, 0.8, 0.15
# Far more than it needs. Past it, something is broken.
PATIENCE_SECONDS = 120


def time_for_the_kill(state: State) -> bool:
    in_a_trick = state.round is not None and state.round.HasField("to_beat")
    return in_a_trick and state.table.epoch == 1 and len(state.moves) >= MOVES_BEFORE_THE_KILL


async def play(name: str, table: str, hosting: bool, pace: float) -> None:
    """One of the five processes."""
    async with Session.open("player", name, [LOOPBACK], node=NodeOptions(port=0, local_keepers=True)) as session:
        if hosting:
            client = await session.host(
                TableRequest(table, game_pb2.Settings(seats=len(NAMES), rounds=1, clock_seconds=0, pace=0))
            )
            await client.until(lambda s: s.table.spectators and sum(p.connected for p in s.table.players) == len(NAMES))
            await client.act(table_pb2.Action(start=table_pb2.Start()))
        else:
            place = await session.seat_for(table, PATIENCE_SECONDS)
            client = await (session.resume(place) if isinstance(place, Seat) else session.join(place))
        strategy, state = create("casual", random.Random()), client.state
        while True:
            await client.until(lambda state: state.decision and not time_for_the_kill(state))
            await asyncio.sleep(pace * (SLOW_SECONDS if len(state.moves) < SLOW_MOVES else QUICK_SECONDS))
            if state.decision and state.view:
                with contextlib.suppress(Refused):
                    if state.decision.HasField("give_back"):
                        await client.give_back(strategy.give_back(state.view, state.decision.give_back.count))
                    else:
                        await client.play(strategy.play(state.view))


def name_at(state: State, seat: int) -> str:
    assert state.round
    return next(player.name for player in state.table.players if player.id == state.round.player_ids[seat])


def in_words(cards: game_pb2.Play) -> str:
    words = f"{SETS[cards.count - 1]} {cards.rank}{'s' * (cards.count > 1)}"
    return words.replace("a 8", "an 8")


def narrate(state: State, change: Change) -> None:
    for event in change.events:
        match event.WhichOneof("kind"):
            case "moved":
                move = event.moved
                deed = f"plays {in_words(move.play)}" if move.HasField("play") else "passes"
                print(f"    {name_at(state, move.seat):6}{deed}")
            case "trick_won":
                print(f"    {name_at(state, event.trick_won.seat):6}takes the trick\n")
            case "went_out":
                print(f"    {name_at(state, event.went_out.seat):6}is out of cards")


def position(state: State) -> str:
    assert state.round
    cards = ", ".join(f"{name_at(state, seat)} {left}" for seat, left in enumerate(state.round.cards_left))
    to_beat = f"{in_words(state.round.to_beat)} to beat" if state.round.HasField("to_beat") else "a new trick"
    return f"{to_beat}, {name_at(state, state.round.turn)} to play. Cards left: {cards}."


class Room:
    """The five processes."""

    def __init__(self, stack: contextlib.ExitStack, pace: float) -> None:
        self.table = f"Demo {secrets.token_hex(3)}"
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self._stack, self._pace = stack, pace

    def start(self, name: str, *flags: str) -> None:
        command = [sys.executable, __file__, "--pace", str(self._pace), "--player", name, self.table, *flags]
        self.processes[name] = self._stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE))
        self._stack.callback(self.processes[name].kill)


async def watch(client: Client, room: Room) -> int:
    state = client.state
    client.subscribe(lambda change: narrate(state, change))
    await client.until(lambda state: state.round)
    print(f"{HOST} hosts. The match has {len(state.table.keepers)} keepers, each with its own copy on disk.\n")

    await client.until(time_for_the_kill)
    moves = list(state.moves)
    print(f"\n>>> Killing {HOST}'s program (process {room.processes[HOST].pid}) with no warning.")
    print(f">>> On the table: {position(state)}")
    room.processes[HOST].kill()
    killed = time.monotonic()
    await client.until(lambda state: state.table.epoch > 1)
    print(f">>> {time.monotonic() - killed:.1f} s later, {state.table.host.name} hosts the table.")
    print(f">>> On the table: {position(state)}\n")
    if state.moves[: len(moves)] != moves:
        sys.exit("A move was lost.")

    await client.until(lambda s: len(s.moves) >= len(moves) + 3 or (s.round and name_at(s, s.round.turn) == HOST))
    print(f"\n>>> Starting {HOST}'s program again.")
    room.start(HOST)
    await client.until(lambda state: any(p.name == HOST and p.connected for p in state.table.players))
    print(f">>> {HOST} has her seat and her cards back, as an ordinary player.\n")

    await client.until(lambda state: state.results)
    result = state.results[0]
    print(f"\n{name_at(state, result.finish[0])} is the Brune, and {name_at(state, result.finish[-1])} the Blonde.")
    if fault := state.audit(result):
        sys.exit(f"The audit failed: {fault!r}")
    print(f"The audit passes: the cards are those that {HOST} dealt, and all {len(result.moves)} moves were legal.")
    return 0


async def show(pace: float) -> int:
    with contextlib.ExitStack() as stack:
        os.environ["BLONDES_HOME"] = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        room = Room(stack, pace)
        print(f"Starting five players, each a process with its own node: {', '.join(NAMES)}.")
        room.start(HOST, "--hosting")
        for name in GUESTS:
            room.start(name)
        try:
            async with (
                asyncio.timeout(PATIENCE_SECONDS * max(1, pace)),
                Session.open("bot", "You", [LOOPBACK], node=None) as session,
            ):
                listing = await session.finder.find(room.table, PATIENCE_SECONDS)
                return await watch(await session.join(listing, spectator=True), room)
        except TimeoutError:
            sys.exit("The demo is stuck. Does a firewall block this machine's calls to itself?")


def end_with_the_demo() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pace", type=float, default=1, help="multiplies the time that each move takes (default: 1)")
    parser.add_argument("--player", nargs=2, help=argparse.SUPPRESS)
    parser.add_argument("--hosting", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.player:
        threading.Thread(target=end_with_the_demo, daemon=True).start()
        return run_async(play(args.player[0], args.player[1], args.hosting, args.pace))
    return run_async(show(args.pace), interrupted=INTERRUPTED)


if __name__ == "__main__":
    sys.exit(main())
