"""A table before it is opened."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from blondes.v1 import game_pb2, journal_pb2
from blondes_node.table.passphrase import verifier_of
from blondes_node.table.settings import DEFAULTS, changed


@dataclass(frozen=True)
class TablePlan:
    """What a host asks for in opening a table."""

    name: str
    settings: game_pb2.Settings
    bots: Sequence[str] = ()
    passphrase: journal_pb2.PassphraseVerifier | None = None


async def plan_of(name: str, settings: game_pb2.Settings, bots: Sequence[str], passphrase: str) -> TablePlan:
    """Raises Refused for settings that are out of bounds."""
    verifier = await asyncio.to_thread(verifier_of, passphrase) if passphrase.strip() else None
    return TablePlan(name, changed(DEFAULTS, settings), tuple(bots), verifier)
