"""Whatever a guest's terminal sends, her next keys still arrive."""

from random import Random

import pytest
from prompt_toolkit.application import get_app_session
from prompt_toolkit.keys import Keys

from blondes_client.guests.ssh import remote_terminal
from blondes_client.guests.ssh.remote_terminal import MAX_PASTE_CHARACTERS, MAX_SEQUENCE_CHARACTERS, RemoteTerminal


@pytest.fixture
def typed(monkeypatch):
    """The keys that some pieces of text make."""
    monkeypatch.setattr(remote_terminal, "MAX_TYPED_CHARACTERS_A_SECOND", 10**9)
    terminal = RemoteTerminal(lambda text: None, "xterm")

    def keys(*pieces):
        for piece in pieces:
            terminal.type(piece)
        with terminal.in_use():
            return get_app_session().input.flush_keys()

    return keys


def test_a_click_at_the_far_corner_and_a_pasted_number_arrive_whole(typed):
    click, paste = typed("\x1b[<35;300;", "100M", f"\x1b[200~{'7' * 100}\x1b[201~")

    assert (click.key, click.data) == (Keys.Vt100MouseEvent, "\x1b[<35;300;100M")
    assert paste.data == "7" * 100


@pytest.mark.parametrize("filling", ["1", "1;", "٣"])
def test_an_escape_sequence_with_no_end_is_cut_short(typed, filling):
    keys = typed("\x1b[", *[filling] * 200, "x")

    assert len(keys) <= MAX_SEQUENCE_CHARACTERS + 1 and keys[-1].key == "x"


def test_a_paste_with_no_end_is_given_up(typed):
    assert typed("\x1b[200~", *"." * MAX_PASTE_CHARACTERS, "x")[-1].key == "x"


def test_no_jumble_of_sequences_stops_the_keyboard(typed):
    rng = Random(1)
    pieces = [*"\x1b[<;0159MmRO~\0\x7fé٣", "\x1b[", "\x1b[200~", "\x1b[201~", "\x1b[M", "1" * 30]
    for _ in range(200):
        jumble = rng.choices(pieces, k=rng.randint(1, 12))
        typed(*jumble, "\x1b[201~")

        assert [press.key for press in typed("x")] == ["x"], jumble
