"""A spectator who says that she is an absent player, as a phone does that has lost its token."""

from functools import partial

from blondes.v1 import game_pb2, table_pb2
from blondes_client.locale.formality import _
from blondes_client.tui.pane import Shortcut
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.table.story import Weight

CLAIM_KEY = "y"


def claim_shortcuts(sitting: Sitting) -> list[Shortcut]:
    """The owner's one key, while a claim is open."""
    if not (claim := _open_claim(sitting)):
        return []
    spectator, player = claim
    give = partial(sitting.act, give_seat=table_pb2.GiveSeat(player_id=player.id, spectator_id=spectator.id))
    label = _("seat {name} again").format(name=player.name)
    return [Shortcut(CLAIM_KEY, label, partial(sitting.shell.once, give))]


class Claims:
    """Tells the owner of each claim, as it becomes the one that her key confirms."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._told: tuple[str, str] | None = None

    def follow(self) -> None:
        sitting, claim = self._sitting, _open_claim(self._sitting)
        told, self._told = self._told, (claim[0].id, claim[1].id) if claim else None
        if claim and told != self._told:
            text = _("{name} says that she is {player}: press y to give her that seat.")
            text = text.format(name=claim[0].name, player=claim[1].name)
            sitting.story.add(text, "gold", Weight.LOUD)
            # Some stages have no room for the story.
            if not sitting.shell.plain:
                sitting.shell.notify(text, "gold")
            sitting.shell.ring()


def _open_claim(sitting: Sitting) -> tuple[game_pb2.Spectator, game_pb2.Player] | None:
    if not (sitting.owner and sitting.connected):
        return None
    absent = {player.id: player for player in sitting.table.players if not player.connected}
    claimants = (each for each in sitting.table.spectators if each.claimed_player_id in absent)
    return next(((each, absent[each.claimed_player_id]) for each in claimants), None)
