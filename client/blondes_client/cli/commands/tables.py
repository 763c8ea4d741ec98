"""`blondes tables`."""

import argparse
from typing import TYPE_CHECKING

from blondes_client.cli.frame import INTERRUPTED, print_json, run_async
from blondes_client.cli.options import add_interface, add_wait
from blondes_client.locale import _, ngettext
from blondes_client.locale.command import command

if TYPE_CHECKING:
    from blondes_client.sdk.finder import Listing

# A roll call of the room, and the time for the last node heard to answer.
WAIT_SECONDS = 2.0


def configure(parser: argparse.ArgumentParser) -> None:
    add_wait(parser, WAIT_SECONDS, _("how long to look (default: 2)"))
    parser.add_argument("--json", action="store_true", help=_("print a JSON line for each table"))
    add_interface(parser)


def run(args: argparse.Namespace) -> int:
    return run_async(_list_tables(args), interrupted=INTERRUPTED)


async def _list_tables(args: argparse.Namespace) -> None:
    import asyncio

    from blondes_client.home.known_nodes import known_nodes
    from blondes_client.sdk.finder import Finder
    from blondes_node.discovery import Discovery

    async with Discovery(args.interfaces) as discovery, Finder(discovery, known_nodes()).browse() as finder:
        await asyncio.sleep(args.wait)
        await finder.hear_out()
        listings = finder.tables
    for listing in listings:
        if args.json:
            print_json(_facts(listing))
        else:
            print(f"{listing.summary.name} — {_state(listing)}\n  {listing.address}  {listing.invite}")
    if not listings and not args.json:
        none = _("No table in sight: open one with “{command} host”, or run “{command} doctor” if a friend has.")
        print(none.format(command=command()))


def _facts(listing: "Listing") -> dict[str, object]:
    from blondes.v1 import game_pb2

    summary = listing.summary
    return {
        "table": summary.name,
        "address": listing.address,
        "invite": listing.invite,
        "id": summary.id,
        "pin": listing.pin,
        "host": listing.host_name,
        "players": list(summary.player_names),
        "seats": summary.settings.seats,
        "free_seats": summary.free_seats,
        "bot_seats": summary.bot_seats,
        "party": summary.party,
        "locked": summary.locked,
        "playing": summary.phase != game_pb2.PHASE_WAITING,
        "passphrase": summary.has_passphrase,
        "dedicated": summary.dedicated,
        "features": list(summary.features),
    }


def _state(listing: "Listing") -> str:
    from blondes.v1 import game_pb2

    summary, free = listing.summary, listing.summary.free_seats
    if summary.locked:
        notes = [_("locked")]
    elif summary.party:
        notes = [_("party: come any time")]
    elif summary.phase != game_pb2.PHASE_WAITING:
        notes = [_("match under way")]
    elif summary.bot_seats and not free:
        notes = [_("a bot gives way")]
    else:
        notes = [ngettext("{count} free seat", "{count} free seats", free).format(count=free) if free else _("full")]
    if summary.has_passphrase:
        notes.append(_("needs a passphrase"))
    return ", ".join(notes) + (f" ({', '.join(summary.player_names)})" if summary.player_names else "")
