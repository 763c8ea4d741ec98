"""Reads the QR code off a screen, from nothing but the colours of its cells."""

import subprocess

import segno
from PIL import Image

from blondes_client.tui.style import style_of

_SHADES = {"000000": "#", "black": "#", "ffffff": ".", "brightwhite": "."}


def modules_of(link):
    return ["".join(".#"[module] for module in row) for row in segno.make_qr(link, error="L").matrix]


def modules_on(terminal):
    """Of the real program's screen."""
    return _modules(_pixels(_emulated(terminal)), wide=False)


def modules_in(canvas):
    def cell(text, pen, back):
        style = dict(word.split(":") for word in style_of(pen, back, canvas.look).split() if ":" in word)
        colours = (style.get(key, "").lstrip("#").replace("ansiwhite", "brightwhite") for key in ("fg", "bg"))
        return text, *(colour.removeprefix("ansi") for colour in colours)

    return _modules(_pixels([[cell(*each) for each in row] for row in canvas.rows]), wide=not canvas.look.unicode)


def scan(terminal, folder):
    """What zbarimg reads in a picture of the screen, in which all that is not white is black."""
    pixels = _pixels(_emulated(terminal))
    picture = Image.frombytes("L", (len(pixels[0]), len(pixels)), bytes(255 * (p == ".") for p in "".join(pixels)))
    picture.resize((8 * picture.width, 9 * picture.height), Image.Resampling.NEAREST).save(folder / "screen.png")
    command = ["zbarimg", "--quiet", "--raw", "--nodbus", folder / "screen.png"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def _emulated(terminal):
    _ = terminal.text
    screen = terminal.screen
    return [[screen.buffer[y][x][:3] for x in range(screen.columns)] for y in range(screen.lines)]


def _pixels(cells):
    """Two rows to a line: # is black, . is white, and a space is anything else."""
    return [
        "".join(_SHADES.get(pen if lower and text == "▄" else back, " ") for text, pen, back in row)
        for row in cells
        for lower in (False, True)
    ]


def _modules(pixels, wide):
    """The black ones inside the white, which must be two modules thick all round. Empty if there is no code."""
    pixels = [row[::2] for row in pixels[::2]] if wide else pixels
    paper = [row[row.index(".") : row.rindex(".") + 1] for row in pixels if "." in row]
    inked = [y for y, row in enumerate(paper) if "#" in row]
    if not inked:
        return []
    left, right = paper[inked[0]].index("#"), paper[inked[0]].rindex("#") + 1
    quiet = min(inked[0], len(paper) - 1 - inked[-1], left, len(paper[inked[0]]) - right)
    return [row[left:right] for row in paper[inked[0] : inked[-1] + 1]] if quiet >= 2 else []
