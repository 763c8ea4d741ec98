"""Runs the files and the commands of docs/bots.md as they are printed, kept to loopback and to a table of its own."""

import re
import secrets
import shlex
import sys
from pathlib import Path
from random import Random

import pytest

from blondes_client.bots.loading import class_of
from blondes_client.cli import main
from blondes_node.rules import HouseRules, view_of
from blondes_node.strategies import create
from tests.strategies.positions import positions

PAGE = (Path(__file__).parents[2] / "docs" / "bots.md").read_text("utf-8")
FILES = dict(re.findall(r"as\s`(\w+\.py)`[^`]*```python\n(.*?)```", PAGE, re.DOTALL))
COMMANDS = [shlex.split(line) for line in re.findall(r"```sh\nblondes (.*)\n```", PAGE.split("## Measured")[0])]
LOOPBACK = ["--interface", "127.0.0.1"]


@pytest.fixture
def table(tmp_path, monkeypatch):
    name = f"Practice {secrets.token_hex(4)}"
    for file, source in FILES.items():
        source = source.replace('"Practice"', repr(name)).replace("Discovery()", "Discovery(['127.0.0.1'])")
        (tmp_path / file).write_text(source.replace("matches=1", "matches=1, interfaces=['127.0.0.1']"), "utf-8")
    monkeypatch.chdir(tmp_path)
    return name


def command(name, table):
    [words] = [words for words in COMMANDS if words[0] == name]
    return [table if word == "Practice" else word for word in words] + LOOPBACK


def test_every_example_is_a_file_that_these_tests_run():
    assert list(FILES) == ["tidy.py", "polite.py", "seat.py", "search.py", "loop.py"]
    assert PAGE.count("```python") == len(FILES)
    assert [words[0] for words in COMMANDS] == ["arena", "host", "bot", "arena"]


def test_the_first_bot_gets_a_score_and_a_rank_with_no_mistake(table, capfd):
    for words in COMMANDS[0], COMMANDS[3]:
        assert main([*words, "--deals", "10", "--jobs", "1"]) == 0
        assert re.search(r"Tidy +\d\.\d\d ± \d\.\d\d .* 0\n", capfd.readouterr().out)
    assert main(["verify", "lost.json"]) == 0


def test_the_first_bot_plays_a_match_at_a_table_that_it_finds_by_name(table, processes):
    host, bot = processes.start(*command("host", table)), processes.start(*command("bot", table))
    assert bot.wait() == host.wait() == 0
    assert re.search(r"The match is over: .*Tidy \d", bot.stdout) and bot.stderr == ""


@pytest.mark.parametrize(("file", "name", "rounds_told"), [("seat.py", "Polly", 5), ("loop.py", "Loopy", 0)])
def test_a_program_of_her_own_plays_a_match(table, processes, file, name, rounds_told):
    assert "127.0.0.1" in Path(file).read_text("utf-8")
    processes.start(*command("host", table))
    program = processes.spawn(sys.executable, file)
    assert program.wait() == 0, program
    assert re.search(rf"Final scores: .*'{name}': \d", program.stdout) and program.stderr == ""
    assert program.stdout.count("I was dealt") == rounds_told


def test_the_search_example_is_the_built_in_flat(table, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    example, flat = class_of("search.py")(), create("flat", Random(1))
    example.rng = Random(1)
    views = [view_of(round, round.turn) for round in positions(1, 5, HouseRules()) if round.turn is not None]
    assert list(map(example.play, views)) == list(map(flat.play, views))
