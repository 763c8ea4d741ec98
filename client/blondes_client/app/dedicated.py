"""`blondes host --dedicated`: tables with no player and no screen."""

import argparse
import asyncio
import contextlib
import math
import sys
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from blondes_client.app.tuning import tune_for
from blondes_client.cli.commands.host import settings_from
from blondes_client.cli.frame import command, run_async
from blondes_client.locale import _
from blondes_node.wire.text import MAX_TABLE_NAME_CHARACTERS, same_key

if TYPE_CHECKING:
    from blondes_node.hosting.manager import DedicatedTable
    from blondes_node.match.match import Match
    from blondes_node.node import Node

DEFAULT_TABLE = "Les blondes"
_POLL_SECONDS = 0.02


def run(args: argparse.Namespace) -> int:
    tune_for(args.tables)
    return run_async(_host(args))


async def _host(args: argparse.Namespace) -> None:
    from dataclasses import replace

    from blondes_client.app.keep_awake import keep_awake
    from blondes_client.app.printer import Printer
    from blondes_client.locale.errors import explain
    from blondes_node.table.plan import plan_of

    name = args.table or DEFAULT_TABLE
    async with Printer(sys.stdout) as out, Printer(sys.stderr) as err, _own_node(name, args) as node:
        ended = asyncio.Event()

        def on_match_end(match: "Match") -> None:
            out.print(_result(match, args.json))
            ended.set()

        node.env.on_trouble.append(lambda trouble: err.print(explain(trouble) or repr(trouble)))
        node.manager.on_match_end = on_match_end
        plan = await plan_of(name, settings_from(args), (args.level,) * args.bots, args.passphrase)
        # The first table is the same one, whether it is alone or has a number.
        first_names = name, _names(name, 2)[0]
        residences = [
            node.open_dedicated(replace(plan, name=each), args.matches or math.inf, () if place else first_names)
            for place, each in enumerate(_names(name, args.tables))
        ]
        for residence in residences:
            out.print(_announcement(node, residence, args.json))
        if not args.json:
            out.print(_("To play: {command} join. To stop: Ctrl-C.").format(command=command()))

        async with keep_awake() as warning:
            if warning:
                err.print(warning)
            while any(residence.matches_left > 0 for residence in residences):
                await ended.wait()
                ended.clear()
            await _let_players_go(node)


@contextlib.asynccontextmanager
async def _own_node(name: str, args: argparse.Namespace) -> AsyncIterator["Node"]:
    """With no player here, it needs no Session, and so loads none of the SDK."""
    from blondes_client.home import claim_slot
    from blondes_node.discovery import Discovery
    from blondes_node.node import Node

    async with contextlib.AsyncExitStack() as stack:
        slot = stack.enter_context(claim_slot("dedicated", same_key(name)))
        discovery = Discovery(args.interfaces)
        stack.push_async_callback(discovery.close)
        await discovery.start()
        node = await Node.start(
            slot.folder,
            discovery,
            interfaces=args.interfaces,
            port=args.port,
            plaintext=args.plaintext,
            local_keepers=args.local_keepers,
        )
        stack.push_async_callback(node.close)
        yield node


async def _let_players_go(node: "Node") -> None:
    """A player who has left, or asked for another match, has the result."""
    from blondes_node.node import PARTING_SECONDS

    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(PARTING_SECONDS):
            while any(not human.ready for table in node.manager.tables.values() for human in table.roster.humans):
                await asyncio.sleep(_POLL_SECONDS)


def _names(name: str, tables: int) -> list[str]:
    if tables == 1:
        return [name]
    stem = name[: MAX_TABLE_NAME_CHARACTERS - len(f" {tables}")]
    return [f"{stem} {number}" for number in range(1, tables + 1)]


def _announcement(node: "Node", residence: "DedicatedTable", as_json: bool) -> str | dict[str, object]:
    from blondes_node.wire.addresses import Address

    port = node.plaintext_port or node.port
    address, invite = str(Address(node.discovery.hosts[0], port)), node.env.invite(residence.number)
    if as_json:
        return {
            "event": "listening",
            "table": residence.plan.name,
            "port": port,
            "invite": invite,
            "address": address,
            "pin": node.pin,
            "number": residence.number,
            "table_id": residence.table_id,
        }
    return _("“{table}” is open at {address}. Invite: {invite}").format(
        table=residence.plan.name, address=address, invite=invite
    )


def _result(match: "Match", as_json: bool) -> str | dict[str, object]:
    from blondes_node.table.standings import standings_after

    table, number = match.opening.table_name, match.opening.match_number
    scores = {match.members[each].name: match.scores[each] for each in match.podium or match.members}
    if as_json:
        return {
            "event": "match_ended",
            "table": table,
            "match": match.id,
            "number": number,
            "finished": match.finished,
            "rounds": match.rounds_played,
            "podium": list(scores) if match.finished else [],
            "scores": scores,
            "standings": [
                {"name": each.name, "matches": each.matches, "wins": each.wins, "points": each.points}
                for each in standings_after(match)
            ],
        }
    if not match.finished:
        return _("“{table}”, match {number}: given up.").format(table=table, number=number)
    points = ", ".join(f"{name} {score}" for name, score in scores.items())
    return _("“{table}”, match {number}: {points}.").format(table=table, number=number, points=points)
