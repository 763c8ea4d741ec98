"""The real 1.0.0 meets the record and the journal of a match whose company changed."""

import asyncio

import pytest

from blondes.v1 import table_pb2 as pb
from blondes_client.cli import main
from blondes_client.home import home_folder
from tests.support.evenings import play_out

pytestmark = pytest.mark.long


@pytest.mark.parametrize("changed", [False, True])
async def test_1_0_0_asks_for_a_newer_version_only_if_the_company_changed(
    old, party, processes, tmp_path, capsys, changed
):
    node = await party.node(folder=home_folder() / "slots" / "player-1")
    listing = await party.table(node, bots=["lowest"] * 2, rounds=2)
    players = [ada := await party.join(listing, "Ada")]
    await ada.act(pb.Action(start=pb.Start()))
    if changed:
        players.append(late := await party.join(listing, "Zoé", spectator=True))
        await late.act(pb.Action(ask_seat=pb.AskSeat()))
        await ada.act(pb.Action(admit=pb.Admit(spectator_id=late.state.viewer_id)))
    await play_out(players)
    await party.quit(node)
    assert main(["export"]) == 0
    (record := tmp_path / "match.json").write_text(capsys.readouterr().out, "utf-8")
    assert main(["verify", str(record)]) == 0

    for command in (["verify", record], ["history"]):
        verdict = await asyncio.to_thread(old.run, processes, *command, home=home_folder())
        assert (verdict.returncode, "newer version" in verdict.stderr) == (changed, changed), verdict
        assert "AUDIT" not in verdict.stdout and len(verdict.stderr.splitlines()) == changed
