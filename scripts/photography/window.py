"""Turns an emulated terminal's cells into a picture of its window."""

from functools import cache
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

CELL_WIDTH, CELL_HEIGHT, FONT_SIZE = 12, 24, 20
MARGIN, TITLE_BAR = 14, 36

_NAMED = {
    "black": "000000",
    "red": "cd3131",
    "green": "0dbc79",
    "brown": "c7a000",
    "blue": "2472c8",
    "magenta": "bc3fbc",
    "cyan": "11a8cd",
    "white": "e5e5e5",
}


def photograph(screen: pyte.Screen, path: Path, ink: str = "e8e4da", paper: str = "171a20") -> None:
    """`ink` and `paper` are the terminal's own colours."""
    size = screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + MARGIN + TITLE_BAR
    picture = Image.new("RGB", size, "#0d0f13")
    draw = ImageDraw.Draw(picture)
    for index, colour in enumerate(("#ff5f57", "#febc2e", "#28c840")):
        draw.circle((MARGIN + 7 + 22 * index, TITLE_BAR // 2), 6, colour)
    draw.text((size[0] // 2, TITLE_BAR // 2), screen.title, "#979ea9", _font(False, 15), "mm")
    cells = [(x, y, screen.buffer[y][x]) for y in range(screen.lines) for x in range(screen.columns)]
    for backgrounds in (True, False):
        for x, y, cell in cells:
            pen, back = _colour(cell.fg, ink), _colour(cell.bg, paper)
            pen, back = (back, pen) if cell.reverse else (pen, back)
            left, top = MARGIN + x * CELL_WIDTH, TITLE_BAR + y * CELL_HEIGHT
            right, bottom = left + CELL_WIDTH - 1, top + CELL_HEIGHT - 1
            if backgrounds:
                draw.rectangle((left, top, right, bottom), back)
            elif cell.data == "▄":  # Terminals draw blocks themselves, edge to edge.
                draw.rectangle((left, top + CELL_HEIGHT // 2, right, bottom), pen)
            elif cell.data.strip():
                draw.text((left, top), cell.data, pen, _font(cell.bold, FONT_SIZE))
                if cell.underscore:
                    draw.line((left, bottom - 1, right, bottom - 1), pen)
    picture.quantize(256, dither=Image.Dither.NONE).save(path, optimize=True)


def _colour(name: str, default: str) -> str:
    name = name.removeprefix("bright").removeprefix("bfight")
    return "#" + (default if name == "default" else _NAMED.get(name, name))


@cache
def _font(bold: bool, size: int) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.truetype(f"DejaVuSansMono{'-Bold' * bold}.ttf", size)
    except OSError:
        raise SystemExit("The pictures need the DejaVu Sans Mono font (Debian: fonts-dejavu-core).") from None
