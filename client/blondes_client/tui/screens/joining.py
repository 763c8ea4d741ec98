"""Sitting down at a table that is in sight, with the questions that may come up on the way."""

from collections.abc import Sequence
from typing import Protocol

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.locale.errors import explain
from blondes_client.locale.formality import _
from blondes_client.sdk.client import Client
from blondes_client.sdk.finder import AmbiguousTable, Finder, Listing
from blondes_client.tui.screens.dialogs import Ask, Pick, wait_for
from blondes_client.tui.shell import Shell
from blondes_node.rules import Title
from blondes_node.wire.refusal import Refused
from blondes_node.wire.text import MAX_PASSPHRASE_CHARACTERS


class Joiner(Protocol):
    """Whoever is looking at the lobby: a player's Session, or a guest with no home of her own."""

    finder: Finder

    @property
    def name(self) -> str: ...

    def rename(self, name: str) -> None: ...

    async def join(self, listing: Listing, passphrase: str = "", spectator: bool = False) -> Client: ...


def takes_a_player(listing: Listing) -> bool:
    """With no question asked."""
    summary = listing.summary
    return not summary.locked and bool(summary.free_seats or summary.bot_seats or summary.party)


def seats_taken(listing: Listing) -> str:
    summary = listing.summary
    seats = min(summary.settings.seats, len(Title))
    free = min(summary.free_seats + summary.bot_seats, seats)
    if summary.locked:
        state = _("locked")
    elif summary.party:
        state = _("party: come any time")
    elif summary.phase != game_pb2.PHASE_WAITING:
        state = _("playing")
    else:
        state = f"{'●' * (seats - free)}{'○' * free} {seats - free}/{seats}"
    return (_("passphrase") + "  ") * summary.has_passphrase + state


async def choose_among(shell: Shell, listings: list[Listing]) -> Listing | None:
    if len(listings) == 1:
        return listings[0]
    options = [(each.summary.name, f"{each.host_name or each.address}  {seats_taken(each)}", each) for each in listings]
    return await shell.show(Pick(shell, _("Which table?"), options), unanswered=AmbiguousTable(listings))


async def sit_down(
    shell: Shell,
    joiner: Joiner,
    listing: Listing,
    spectator: bool,
    passphrase: str = "",
    *,
    watch_if_full: bool = True,
    others: Sequence[Listing] = (),
) -> Client | None:
    """None if she thinks better of it. `others` are tried in turn if the seat has just gone."""
    name, wants_seat = listing.summary.name, False
    while True:
        try:
            text = _("Joining {table}…").format(table=name)
            client = await wait_for(shell, text, joiner.join(listing, passphrase, spectator))
        except Refused as refusal:
            full = refusal.reason == pb.REASON_TABLE_FULL and watch_if_full
            if refusal.reason == pb.REASON_WRONG_PASSPHRASE:
                text = (passphrase and explain(refusal)) or _("{table} is for those who know it.").format(table=name)
                ask = Ask(shell, _("Passphrase"), text, MAX_PASSPHRASE_CHARACTERS)
                if not (answer := await shell.show(ask, unanswered=refusal)):
                    return None
                passphrase = answer
            elif others and refusal.reason in (pb.REASON_TABLE_FULL, pb.REASON_MATCH_UNDER_WAY):
                listing, name, others = others[0], others[0].summary.name, others[1:]
            elif not spectator and (full or refusal.reason == pb.REASON_MATCH_UNDER_WAY):
                options = [(_("Watch, and ask for a seat"), "", "ask"), (_("Only watch"), "", "watch")]
                pick = Pick(shell, name, options, explain(refusal) or "")
                if (choice := await shell.show(pick, unanswered=refusal)) is None:
                    return None
                spectator, wants_seat = True, choice == "ask"
            else:
                raise
        else:
            if client and wants_seat:
                with shell.notifying():
                    await client.act(pb.Action(ask_seat=pb.AskSeat()))
            return client
