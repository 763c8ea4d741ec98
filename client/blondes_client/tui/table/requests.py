"""What the owner says yes to with one key: a spectator who wants a seat, or who says that she is an absent player."""

from functools import partial
from typing import NamedTuple

from blondes.v1 import table_pb2 as pb
from blondes_client.locale.formality import _
from blondes_client.tui.pane import Shortcut
from blondes_client.tui.table.sitting import Sitting

YES_KEY = "y"


class _SeatRequest(NamedTuple):
    question: str
    label: str
    yes: pb.Action


def request_shortcuts(sitting: Sitting) -> list[Shortcut]:
    if not (request := _open_request(sitting)):
        return []
    grant = partial(sitting.shell.once, lambda: sitting.spawn(sitting.client.act(request.yes)))
    return [Shortcut(YES_KEY, request.label, grant)]


class SeatRequests:
    """Tells the owner of each request, as it becomes the one that her key grants."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._told: pb.Action | None = None

    def follow(self) -> None:
        request = _open_request(self._sitting)
        told, self._told = self._told, request.yes if request else None
        if request and told != self._told:
            self._sitting.proclaim(request.question)
            self._sitting.shell.ring()


def _open_request(sitting: Sitting) -> _SeatRequest | None:
    """A claim comes first, since the match may be waiting for that player."""
    if not (sitting.owner and sitting.connected) or sitting.table.party.over:
        return None
    absent = {player.id: player for player in sitting.table.players if not player.connected}
    for each in sitting.table.spectators:
        if player := absent.get(each.claimed_player_id):
            text = _("{name} says that she is {player}: press y to give her that seat.")
            return _SeatRequest(
                text.format(name=each.name, player=player.name),
                _("seat {name} again").format(name=player.name),
                pb.Action(give_seat=pb.GiveSeat(player_id=player.id, spectator_id=each.id)),
            )
    for each in sitting.table.spectators:
        # A host that runs 1.0.0 lists no features, and cannot let anybody in.
        if each.wants_seat and not (each.wait or each.promised_player_id) and sitting.table.host_features:
            return _SeatRequest(
                _("{name} asks for a seat: press y to let her in.").format(name=each.name),
                _("let {name} in").format(name=each.name),
                pb.Action(admit=pb.Admit(spectator_id=each.id)),
            )
    return None
