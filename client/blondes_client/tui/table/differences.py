"""What no event tells: it shows as a difference between two messages about the same table."""

from collections.abc import Iterator
from typing import NamedTuple

from blondes.v1 import game_pb2 as pb
from blondes_client.locale.formality import _
from blondes_client.sdk.state import IN_MATCH


class Difference(NamedTuple):
    text: str
    ink: str = "info"
    loud: bool = False


class Differences:
    def __init__(self) -> None:
        self.left: set[str] = set()
        """Those who were said to leave, and are still on the podium."""
        self._missed: set[str] = set()

    def between(self, before: pb.Table, now: pb.Table, viewer: str, old_host: pb.Keeper | None) -> Iterator[Difference]:
        if now.phase != pb.PHASE_FINISHED:
            self.left.clear()
        yield from self._presence(before, now, old_host)
        if before.match_id == now.match_id and now.phase in IN_MATCH:
            yield from _company(before, now, viewer)
        elif before.phase in IN_MATCH and now.continues_match_id == before.match_id:
            yield Difference(_("The match carries on with its scores, from a new deal."), "gold", True)
        yield from _spectators(before, now, viewer)
        yield from _order(before, now, viewer)
        if now.HasField("party") and not (before.party.adrift or now.party.adrift or now.party.over):
            yield from _programme(before.party, now.party)

    def _presence(self, before: pb.Table, now: pb.Table, old_host: pb.Keeper | None) -> Iterator[Difference]:
        were = {player.id: player for player in before.players}
        # At a party, those who go to their next table stay on this one's podium, and look absent.
        elsewhere = {each.id for table in now.party.tables for each in table.players} if now.podium else set()
        watching = {each.id for each in now.spectators}
        for player in now.players:
            if (was := were.get(player.id)) is None or player.house_bot:
                continue
            if player.stand_in and not was.stand_in:
                self._missed.add(player.id)
                yield Difference(_("A stand-in plays for {name}.").format(name=player.name))
            elif was.connected and not player.connected:
                # A phone locks between turns. Just after a takeover the others are still on their way to the new host.
                on_her_way = old_host and player.name != old_host.name
                moved = len(now.party.tables) > 1 and (player.id in elsewhere or now.phase not in IN_MATCH)
                if not (player.sleeps or on_her_way or moved or player.id in self.left | watching):
                    self._missed.add(player.id)
                    yield Difference(_("{name} is away.").format(name=player.name))
            elif player.id in self._missed and player.connected and not player.stand_in:
                self._missed.remove(player.id)
                # A stand-in also stops because the match has ended.
                if now.phase in IN_MATCH or not was.connected:
                    yield Difference(_("{name} is back.").format(name=player.name), "good")


def _company(before: pb.Table, now: pb.Table, viewer: str) -> Iterator[Difference]:
    were = {player.id: player for player in before.players}
    for player in now.players:
        if (was := were.get(player.id)) is None:
            text = _("You are dealt in, with the lowest score.") if player.id == viewer else _("{name} is dealt in.")
            yield Difference(text.format(name=player.name), "good", True)
        elif player.left and not was.left:
            yield Difference(_("{name} has left for good: a bot minds her place.").format(name=player.name), loud=True)
        elif player.dropped and not was.dropped:
            yield Difference(_("{name}'s place is taken away.").format(name=player.name))
        elif player.dropping and not was.dropping:
            yield Difference(_("{name}'s place goes at the next deal.").format(name=player.name))


def _spectators(before: pb.Table, now: pb.Table, viewer: str) -> Iterator[Difference]:
    watched, seated = {each.id: each for each in before.spectators}, {each.id for each in before.players}
    owns = viewer in (now.owner_id, now.party.organiser_id)
    for each in now.spectators:
        seen = watched.get(each.id, pb.Spectator())
        if each.claimed_player_id:
            continue
        if _plays_next_round(each) and not _plays_next_round(seen):
            yield Difference(_("{name} will play from the next round.").format(name=each.name), "good")
        elif each.wait and not seen.wait and not _plays_next_round(each):
            yield Difference(_("{name} will play the next match.").format(name=each.name), "good")
        elif each.wants_seat and not seen.wants_seat:
            # The owner is asked instead, unless her host runs 1.0.0.
            if not owns:
                yield Difference(_("{name} asks for a seat.").format(name=each.name), "gold", True)
            elif not now.host_features:
                text = _("{name} asks for a seat: press g to give her one.")
                yield Difference(text.format(name=each.name), "gold", True)
        elif not seen.id and each.id not in seated:
            yield Difference(_("{name} is watching.").format(name=each.name), "dim")


def _plays_next_round(spectator: pb.Spectator) -> bool:
    return bool(spectator.promised_player_id) or spectator.wait == pb.WAIT_NEXT_ROUND


def _order(before: pb.Table, now: pb.Table, viewer: str) -> Iterator[Difference]:
    muted = {each.id: each.muted for each in _people(before)}
    for each in _people(now):
        if muted.get(each.id, each.muted) != each.muted and each.id not in _gone(now):
            text = _("{name} is muted.") if each.muted else _("{name} may speak again.")
            yield Difference(text.format(name=each.name), loud=each.id == viewer)
    if now.locked != before.locked:
        yield Difference(_("The table is locked: nobody new can come.") if now.locked else _("The table is unlocked."))
    if before.bars_somebody and not now.bars_somebody:
        yield Difference(_("Nobody is barred any more."))
    if before.ticket not in ("", now.ticket) and now.ticket:
        yield Difference(_("There is a new QR code: the old one lets nobody new in."))
    if now.paused and not before.paused:
        name = next((each.name for each in _people(now) if each.id == now.paused_by_id), "")
        yield Difference(_("{name} calls a break.").format(name=name) if name else _("The table is paused."), loud=True)
    elif (before.paused or before.missing_player_ids) and not (now.paused or now.missing_player_ids):
        yield Difference(_("Play goes on."))


def _people(table: pb.Table) -> list[pb.Player | pb.Spectator]:
    return [*table.players, *table.spectators]


def _gone(table: pb.Table) -> set[str]:
    """A place that is only kept on show says nothing of whether its player was muted."""
    return {each.id for each in table.players if each.house_bot or not (each.connected or each.sleeps)}


def _programme(before: pb.Party, now: pb.Party) -> Iterator[Difference]:
    if now.final and not before.final:
        yield Difference(_("The next match is the final, with the leaders at table 1."), "gold bold", True)
    elif now.matches != before.matches and now.matches == now.match_number and not now.final:
        yield Difference(_("This match is the evening's last."), "gold bold", True)
    elif before.final and not now.final:
        yield Difference(_("The final is called off."), loud=True)
