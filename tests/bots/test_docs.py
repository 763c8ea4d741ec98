"""Runs the files and the commands of docs/bots.md as they are printed."""

import re
from pathlib import Path

import pytest

from blondes_client.cli import main
from tests.support.bots_page import BotsPage


@pytest.fixture
def page(tmp_path, monkeypatch):
    return BotsPage(Path(__file__).parents[2], tmp_path, monkeypatch)


def test_every_example_is_a_file_that_these_tests_run(page):
    assert list(page.files) == ["tidy.py", "polite.py", "seat.py", "search.py", "loop.py"]
    assert page.text.count("```python") == len(page.files)
    assert [words[0] for words in page.commands] == ["arena", "host", "bot", "arena"]


def test_the_first_bot_gets_a_score_and_a_rank_with_no_mistake(page, capfd):
    for words in page.arenas():
        assert main(words) == 0
        assert re.search(r"Tidy +\d\.\d\d ± \d\.\d\d .* 0\n", capfd.readouterr().out)
    assert main(["verify", "lost.json"]) == 0


def test_the_first_bot_plays_a_match_at_a_table_that_it_finds_by_name(page, processes):
    host, bot = processes.start(*page.command("host")), processes.start(*page.command("bot"))
    assert bot.wait() == host.wait() == 0
    assert re.search(r"The match is over: .*Tidy \d", bot.stdout) and bot.stderr == ""


@pytest.mark.parametrize(("file", "name", "rounds_told"), [("seat.py", "Polly", 5), ("loop.py", "Loopy", 0)])
def test_a_program_of_her_own_plays_a_match(page, processes, file, name, rounds_told):
    printed = page.play(processes, file)
    assert re.search(rf"Final scores: .*'{name}': \d", printed)
    assert printed.count("I was dealt") == rounds_told


def test_the_search_example_is_the_built_in_flat(page):
    example, flat = page.moves_of("search.py", "flat")
    assert example == flat
