import re
import secrets

import pytest

from tests.support.processes import wait_until

LOCAL = ("--interface", "127.0.0.1")


def test_the_typescript_client_checks_the_test_vectors_of_the_pages(processes, typescript):
    vectors = processes.spawn("node", "--test-reporter=tap", typescript / "vectors.test.js")
    assert vectors.wait() == 0, vectors
    assert "# pass 3\n" in vectors.stdout


@pytest.mark.long
def test_python_and_typescript_finish_a_match_found_by_mdns_though_its_host_is_killed(processes, typescript, tmp_path):
    name = f"Babel {secrets.token_hex(4)}"
    # Two bots and the host are the three keepers. The house bot's delay makes the match outlast the kill.
    table = ("--table", name, "--seats", "4", "--bots", "1", "--rounds", "5", "--pace", "0.05", "--local-keepers")
    host = processes.start("host", "--dedicated", "--json", "--port", "0", *table, *LOCAL, home=tmp_path / "host")
    host.next_json()
    bots = [processes.start("bot", name, "--name", each, *LOCAL, home=tmp_path / each) for each in ("Ada", "Bea")]
    for bot in bots:
        bot.wait_for_text("sits at")
    stranger = processes.spawn("node", typescript / "main.js", name, *LOCAL)
    stranger.wait_for_text("Round 1 is over")
    host.kill()

    wait_until(lambda: all(each.returncode is not None for each in (stranger, *bots)), lambda: stranger, timeout=120)
    assert [each.returncode for each in (stranger, *bots)] == [0, 0, 0], (stranger, *bots)
    assert not any(line["event"] == "match_ended" for line in host.json_lines())
    assert "Another node hosts the table." in stranger.stdout
    assert stranger.stdout.count("its deal was the promised one") == 5
    endings = {re.search("The match is over: .*", each.stdout).group() for each in (stranger, *bots)}
    assert len(endings) == 1
    assert "TypeScript" in endings.pop()
