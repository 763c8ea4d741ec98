"""One player's stay at one table: what all its stages look at."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any

from blondes.v1 import game_pb2 as pb
from blondes.v1 import table_pb2
from blondes_client.app.keep_awake import keep_awake
from blondes_client.sdk.client import Client, Link
from blondes_client.sdk.state import IN_MATCH
from blondes_client.tui.laptop import Laptop
from blondes_client.tui.shell import Screen, Shell
from blondes_client.tui.table.story import Story, Weight, title_order
from blondes_node.rules import TITLES, Title
from blondes_node.strategies.runner import StrategyRunner


class Sitting:
    """Her client, her shell and her laptop, with the questions that the stages ask of them."""

    def __init__(self, screen: Screen[Any], client: Client, laptop: Laptop | None, code: str) -> None:
        self.shell: Shell = screen.shell
        self.spawn = screen.spawn
        self.client = client
        self.laptop = laptop
        """None for a guest who came by ssh."""
        self.code = code
        """What gives such a guest her seat back."""
        self.story = Story(self.shell)
        self.adviser = StrategyRunner()
        """Thinks out her hints."""
        self._heard = self.table, time.monotonic()
        self._awake: asyncio.Task[object] | None = None

    def follow(self) -> None:
        if self.table is not self._heard[0]:
            self._heard = self.table, time.monotonic()

    @property
    def table(self) -> pb.Table:
        return self.client.state.table

    @property
    def me(self) -> pb.Player | None:
        return self.client.state.me

    @property
    def connected(self) -> bool:
        return self.client.link is Link.CONNECTED

    @property
    def owner(self) -> bool:
        """She may steer the table, as a party's organiser may without a seat."""
        return self.organises or bool(self.me and self.me.id == self.table.owner_id)

    @property
    def organises(self) -> bool:
        return "" != self.table.party.organiser_id == self.client.state.viewer_id

    @property
    def at_party(self) -> bool:
        return self.table.HasField("party")

    @property
    def next_match_in(self) -> float | None:
        """Seconds, if somebody has asked for a party's next match."""
        table, heard_at = self._heard
        if not (table.party.HasField("next_match_in_ms") and self.connected):
            return None
        return max(0.0, heard_at + table.party.next_match_in_ms / 1000 - time.monotonic())

    @property
    def inviting(self) -> bool:
        return bool(self.laptop and self.laptop.invitation)

    @property
    def private(self) -> bool:
        """The table is hers alone, and not on the network."""
        return bool(self.laptop and self.laptop.session.private)

    @property
    def hosts(self) -> bool:
        return bool(self.laptop and self.laptop.session.invites(self.client))

    @property
    def keeps(self) -> bool:
        """Her node has a copy of the match, so she could host it."""
        return bool(
            self.laptop and self.client.link is not Link.ENDED and self.laptop.session.kept(self.client.seat.table_id)
        )

    @property
    def in_match(self) -> bool:
        return self.table.phase in IN_MATCH

    @property
    def alone(self) -> bool:
        """Only house bots keep her company."""
        return sum(not player.house_bot for player in self.table.players) + len(self.table.spectators) == 1

    @property
    def pace(self) -> float:
        return self.table.settings.pace

    @property
    def show_time(self) -> float:
        """What an animation's seconds are multiplied by."""
        return self.pace if self.shell.wants("animations") and not self.shell.plain else 0.0

    @property
    def title(self) -> Title | None:
        order = title_order(self.client.state)
        return TITLES[len(order)][order.index(self.me.id)] if self.me and self.me.id in order else None

    def player(self, player_id: str) -> pb.Player:
        """One who has left since the match ended is still in the standings."""
        for player in self.table.players:
            if player.id == player_id:
                return player
        name = next((each.name for each in self.table.standings if each.player_id == player_id), "?")
        return pb.Player(id=player_id, name=name)

    def stay_awake(self) -> None:
        """From now until she leaves the table."""

        async def hold() -> None:
            async with keep_awake() as warning:
                if warning:
                    self.story.add(warning, "info", Weight.LOUD)
                await asyncio.Future()

        self._awake = self._awake or self.spawn(hold())

    def dress(self, player_id: str) -> int:
        return next((index for index, player in enumerate(self.table.players) if player.id == player_id), 0)

    def act(self, **kind: Any) -> None:
        self.spawn(self.client.act(table_pb2.Action(**kind)))

    def run(self, work: Callable[["Sitting"], Coroutine[object, object, object]]) -> Callable[[], object]:
        return lambda: self.spawn(work(self))
