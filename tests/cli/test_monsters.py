"""No file of the home and no record crashes a command. `scripts/measure refusals` says what each costs."""

import json

import pytest

from blondes_client.home import Preferences, claim_slot
from blondes_client.home.known_nodes import known_nodes
from blondes_client.home.notes import MAX_NOTE_BYTES
from blondes_client.home.settings_file import MAX_SETTINGS_BYTES
from blondes_client.sdk.seats import MAX_SEATS, Seat, Seats
from blondes_node.match.record import verify
from blondes_node.match.record_file import MAX_RECORD_BYTES, read_record, write_record
from blondes_node.wire.addresses import MAX_ADDRESSES
from tests.support import monsters
from tests.support.rounds import match_record

# These are parsed before they are refused, which takes up to a second each.
SLOW = ("as ", "objects and", "many moves", "many cards", "long names", "a wrong score", "many long", "many keys")


@pytest.mark.parametrize("kind", monsters.SETTINGS)
def test_monstrous_settings_are_named_in_a_few_short_lines_and_the_command_goes_on(blondes, home, kind):
    (path := home / "settings.toml").write_bytes(monsters.SETTINGS[kind](MAX_SETTINGS_BYTES))

    status, out, err = blondes("rules")

    assert (status, bool(out)) == (0, True)
    assert 0 < len(err.splitlines()) < 100 and all(str(path) in line and len(line) < 400 for line in err.splitlines())


def test_long_settings_that_are_honest_still_read_and_save(home):
    notes = "# " + "=" * 70 + "\n" + "# A note of hers, to herself. It goes on and on, and on and on and on.\n" * 800
    (home / "settings.toml").write_text(f"{notes}name = Ada\ntheme = light\n[later]\nlists = [[1, 2], [3]]\n", "utf-8")

    preferences = Preferences.load()
    preferences.set("bell", False)
    preferences.save()

    again = Preferences.load()
    assert (again.name, again.get("theme", ""), again.get("bell", True), again.trouble) == ("Ada", "light", False, None)


@pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=[pytest.mark.long] * kind.startswith(SLOW)) for kind in monsters.RECORDS]
)
def test_a_monstrous_record_gets_one_short_sentence(blondes, tmp_path, kind):
    (path := tmp_path / "match.json").write_bytes(monsters.RECORDS[kind](MAX_RECORD_BYTES))

    status, out, err = blondes("verify", str(path))

    assert (status, out, err.count("\n")) == (1, "", 1) and len(err) < 400
    assert str(path) in err or err.startswith("The score of Ada is wrong")


@pytest.mark.parametrize("kind", ["many lists", "many numbers", "many rounds", "a long text with an emoji"])
def test_a_record_that_would_fill_the_memory_is_not_even_parsed(blondes, home, monkeypatch, kind):
    (folder := home / "slots" / "bot-1" / "records").mkdir(parents=True)
    (folder / "a.json").write_bytes(monsters.RECORDS[kind](MAX_RECORD_BYTES))
    monkeypatch.delattr(json, "loads")

    status, _, err = blondes("history")

    assert (status, err) == (0, f"{folder / 'a.json'} holds far more than the record of any match.\n")


@pytest.mark.long
def test_the_longest_match_and_the_longest_arena_record_still_read_however_they_are_indented():
    for record, encoding, indent in (
        (match_record(players=6, rounds=99), "utf-32", 4),
        (monsters.longest_arena_record(), "utf-8", 2),
    ):
        written = write_record(record)
        for data in (written, json.dumps(json.loads(written), indent=indent).encode(encoding)):
            assert read_record(data) == record
        verify(record)


@pytest.mark.parametrize("kind", monsters.NOTES)
def test_monstrous_notes_cost_nobody_her_slot(home, kind):
    with claim_slot("player", "Ada") as slot:
        data = monsters.NOTES[kind](2 * MAX_NOTE_BYTES)
        for path in (home / "known-nodes.json", slot.folder / "seats.json", slot.folder / "slot.json"):
            path.write_bytes(data)

    with claim_slot("player", "Ada") as again:
        assert (again.folder, Seats(again.folder / "seats.json").all(), known_nodes()) == (slot.folder, [], [])
    assert [path.read_bytes() for path in slot.folder.glob("seats.json.unread-*")] == [data]


def test_the_fullest_file_of_seats_still_reads(tmp_path):
    seats, hints = Seats(path := tmp_path / "seats.json"), ["[" + ":".join(["abcd"] * 8) + "]:65535"] * MAX_ADDRESSES
    for number in range(MAX_SEATS):
        seats.save(Seat(str(number), "😀" * 64, "😀" * 24, addresses={str(pin) * 64: hints for pin in range(7)}))

    assert Seats(path).all() == seats.all()
