"""What a spectator who wants to play is waiting for, and why."""

from blondes.v1 import game_pb2 as pb
from blondes_client.locale.formality import _
from blondes_client.tui.table.sitting import Sitting


def wait_in_words(sitting: Sitting) -> str:
    """Empty for a player, and for somebody who only watches."""
    state, table = sitting.client.state, sitting.table
    if not (her := state.watching) or not (her.wants_seat or her.promised_player_id) or table.party.over:
        return ""
    if her.promised_player_id or her.wait == pb.WAIT_NEXT_ROUND:
        return _("You will be dealt in at the next round.")
    if her.wait == pb.WAIT_OLD_COPY:
        return _("You will play the next match: a copy of the game at this table is too old to deal you in.")
    if not her.wait:
        return _("You have asked for a seat: it is for the table's owner to say yes.")
    if not (sitting.in_match and state.round):
        return _("You will play the next match.") if sitting.at_party else _("You will have the next free seat.")
    if state.round.number >= table.settings.rounds and not table.settings.house_rules.HasField("target_score"):
        return _("You will play the next match: this round is the last.")
    return _("You will play the next match: this one has six people.")


def next_company(table: pb.Table) -> str:
    """Who comes and who goes at the next deal. Empty if nobody does."""
    comers = (each for each in table.spectators if each.wait == pb.WAIT_NEXT_ROUND or each.promised_player_id)
    marks = [*(f"+ {each.name}" for each in comers), *(f"- {each.name}" for each in table.players if each.dropping)]
    return _("Next round: {changes}").format(changes=", ".join(marks)) if marks else ""
