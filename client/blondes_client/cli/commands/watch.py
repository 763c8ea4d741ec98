"""`blondes watch`: spectates, on screen or as JSON lines."""

import argparse
import contextlib

from blondes_client.cli.commands import join
from blondes_client.cli.frame import print_json, run_async
from blondes_client.cli.options import add_display, add_interface, add_name, add_passphrase, add_table
from blondes_client.locale import _

# A script may start it together with the host.
WAIT_SECONDS = 10.0


def configure(parser: argparse.ArgumentParser) -> None:
    add_table(parser)
    add_name(parser)
    add_passphrase(parser, _("the table's passphrase, if it has one"))
    parser.add_argument("--json", action="store_true", help=_("print every message received until the match ends"))
    add_interface(parser)
    add_display(parser)
    parser.set_defaults(spectator=True, wait=join.WAIT_SECONDS, any_table=False)


def run(args: argparse.Namespace) -> int:
    return run_async(_print_messages(args)) if args.json else join.run(args)


async def _print_messages(args: argparse.Namespace) -> None:
    from google.protobuf.json_format import MessageToDict

    from blondes.v1 import game_pb2, table_pb2
    from blondes_client.sdk.client import Client
    from blondes_client.sdk.finder import Finder
    from blondes_node.discovery import Discovery
    from blondes_node.match.features import ANY

    def show(message: table_pb2.SitResponse) -> None:
        print_json(MessageToDict(message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True))

    async with contextlib.AsyncExitStack() as stack:
        finder = Finder(await stack.enter_async_context(Discovery(args.interfaces)))
        listing = await finder.find(args.table, WAIT_SECONDS)
        client = await Client.join(
            listing,
            args.name or _("Spectator"),
            finder=finder,
            passphrase=args.passphrase,
            spectator=True,
            features=[ANY],
        )
        await stack.enter_async_context(client)
        stack.push_async_callback(client.leave)
        left_behind = ""
        async for change in client.changes():
            if message := change.message:
                show(message)
                ended = any(event.HasField("match_ended") for event in change.events)
                if ended or message.snapshot.table.phase == game_pb2.PHASE_FINISHED:
                    return
            table = client.state.table
            # Once, since a successor may be gone by now.
            if table.HasField("successor") and table.match_id != left_behind:
                left_behind = table.match_id
                client.follow_successor()
        if client.ending:
            raise client.ending
