"""While she plays alone against bots, somebody keeps an eye out for a real table."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager

from blondes_client.home.known_nodes import known_nodes
from blondes_client.sdk.finder import Finder, Listing
from blondes_client.tui.screens.joining import takes_a_player
from blondes_node.discovery import Discovery


class Lookout:
    """`passed_over` are the ids of the tables at which she chose not to sit."""

    def __init__(self, finder: Finder, passed_over: Collection[str]) -> None:
        self.finder, self._passed_over = finder, passed_over
        self._latest = ""

    @property
    def table(self) -> Listing | None:
        """The same one for as long as it would have her, so that her key goes where she was told."""
        listings = (each for each in self.finder.tables if each.summary.id not in self._passed_over)
        open_ones = {each.summary.id: each for each in listings if takes_a_player(each)}
        self._latest = self._latest if self._latest in open_ones else next(iter(open_ones), "")
        return open_ones.get(self._latest)


@asynccontextmanager
async def looking_out(interfaces: Sequence[str], passed_over: Collection[str]) -> AsyncIterator[Lookout]:
    """It only asks, as `blondes tables` does: nothing of hers is advertised."""
    async with Discovery(interfaces) as discovery, Finder(discovery, known_nodes()).browse() as finder:
        yield Lookout(finder, passed_over)
