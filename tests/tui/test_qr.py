"""The QR code, as a camera sees it."""

import re
import subprocess
import sys

import pytest

from blondes_client.locale import set_language
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.poster import Poster
from blondes_client.tui.style import Colours, Look
from tests.support.needs import need
from tests.support.scanner import modules_in, modules_of, scan

LONGEST_IPV4 = "http://192.168.100.120:8000"


def poster_at(address):
    return Poster(f"{address}/#0123456789abcdef.abcdefgh", address, f"{address}/tv")


def text_of(canvas):
    return "\n".join("".join(cell[0] for cell in row) for row in canvas.rows)


@pytest.mark.parametrize("look", [Look(colours, light=light) for colours in Colours for light in (False, True)])
@pytest.mark.parametrize("address", ["http://192.168.1.20:8000", LONGEST_IPV4])
def test_the_code_is_black_on_white_and_whole_at_80_by_24_in_every_look(look, address):
    poster, body = poster_at(address), Canvas(80, 21, look)
    assert poster.fits(body)
    poster.draw(body)
    assert modules_in(body) == modules_of(poster.link)


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("address", [LONGEST_IPV4, "http://127.0.0.1:8000"])
def test_every_line_of_the_poster_is_whole_at_80_by_24(language, address):
    set_language(language)
    poster, body = poster_at(address), Canvas(80, 21, Look())
    poster.draw(body)
    for line in poster.describe():
        assert line.replace("\xa0", " ") in text_of(body) or poster.link in line


def test_a_laptop_on_no_network_is_told_so():
    assert "No phone can reach" in poster_at("http://127.0.0.1:8000").describe()[-2]
    assert "turn mobile data off" in poster_at(LONGEST_IPV4).describe()[-2]


@pytest.mark.parametrize("look", [Look(), Look(unicode=False)])
@pytest.mark.parametrize("address", [LONGEST_IPV4, "http://[fd12:3456:789a:bcde:f012:3456:789a:bcde]:8000"])
def test_a_small_window_gets_the_address_and_is_told_a_size_in_which_the_code_fits(look, address):
    poster, small = poster_at(address), Canvas(70, 11, look)
    assert not poster.fits(small)
    poster.draw_in_words(small)
    assert address in text_of(small)
    columns, rows = map(int, re.search(r"(\d+)×(\d+)", text_of(small)).groups())
    body = Canvas(columns, rows - 3, look)
    assert poster.fits(body)
    poster.draw(body)
    assert modules_in(body) == modules_of(poster.link)


def test_the_encoder_is_not_loaded_with_the_screens():
    program = "import sys, blondes_client.tui.flows; sys.exit('segno' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize(
    ("flags", "options"), [((), {"env": {"NO_COLOR": "1"}}), (("--ascii",), {"size": (120, 42)})], ids=["bare", "ascii"]
)
def test_a_scanner_reads_the_real_screen(terminal, tmp_path, table_name, flags, options):
    need("zbarimg")
    ada = terminal("party", "--table", table_name, "--http-port", "0", *flags, **options)
    ada.wait_for("This is plain HTTP")
    address = re.search(r"Phones: (\S+)", ada.text)[1]
    assert re.fullmatch(rf"{address}/#[0-9a-f]{{16}}\.\w{{8}}", scan(ada, tmp_path))
