"""Two laptops with one home folder between them."""

import json
import shutil

import pytest

from tests.support.terminal import ENTER

NAME = ("--name", "Ada")


@pytest.mark.long
@pytest.mark.parametrize("who_hosts", ["the original", "the copy"])
def test_a_copied_home_joins_the_other_by_name_and_each_keeps_the_record(party, lan, who_hosts):
    machines = [lan.machine(), lan.machine()]
    first = party.terminal(machines[0], *NAME)
    first.wait_for("Play against bots")
    first.press("q")
    first.wait()
    shutil.copytree(*(party.folder / f"machine-{machine.pid}" for machine in machines))
    hosts, guests = machines if who_hosts == "the original" else reversed(machines)

    table = ("--table", "Kitchen", "--seats", "3", "--bots", "1", "--rounds", "1", "--pace", "0", "--clock", "0.05")
    host = party.terminal(hosts, "host", *table)
    host.wait_for("Kitchen")
    guest = party.terminal(guests, "join", "Kitchen")
    host.wait_for("Ada 2")
    host.press(ENTER)
    for player in (host, guest):
        player.wait_for("rematch")

    exports = [party.blondes(machine, "export") for machine in machines]
    one, other = (json.loads(export.stdout) for export in exports if export.wait() == 0)
    assert one == other and one["match"]["finished"] and {"Ada", "Ada 2"} < one["scores"].keys()
