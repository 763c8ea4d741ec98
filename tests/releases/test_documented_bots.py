"""Whoever copied a bot or a program from 1.0.0's docs/bots.md can run it, unchanged, with today's game."""

import re

import pytest

from blondes_client.cli import main
from tests.support.bots_page import BotsPage


@pytest.fixture
def page(old, tmp_path, monkeypatch):
    return BotsPage(old.folder, tmp_path, monkeypatch)


def test_its_simple_bots_make_no_mistake_in_its_arena_commands(page, capfd):
    challenge, ranking = page.arenas()

    assert page.text.count("```python") == len(page.files) == 5
    assert main(challenge) == main([ranking[0], "polite.py", *ranking[1:]]) == main(["verify", "lost.json"]) == 0
    faultless = re.findall(r"(Tidy|Polite) +\d\.\d\d ± \d\.\d\d .* 0\n", capfd.readouterr().out)
    assert sorted(faultless) == ["Polite", "Tidy", "Tidy"]


def test_its_search_bot_still_plays_as_the_built_in_flat(page):
    example, flat = page.moves_of("search.py", "flat")

    assert example == flat


@pytest.mark.long
def test_its_first_bot_plays_a_match_with_its_commands(page, processes):
    host, bot = processes.start(*page.command("host")), processes.start(*page.command("bot"))

    assert (bot.wait(), bot.stderr, host.wait()) == (0, "", 0)
    assert re.search(r"The match is over: .*Tidy \d", bot.stdout)


@pytest.mark.long
@pytest.mark.parametrize(("file", "name", "rounds_told"), [("seat.py", "Polly", 5), ("loop.py", "Loopy", 0)])
def test_its_programs_play_a_match(page, processes, file, name, rounds_told):
    printed = page.play(processes, file)

    assert re.search(rf"Final scores: .*'{name}': \d", printed)
    assert printed.count("I was dealt") == rounds_told
