"""A QR code that a phone can scan from a terminal."""

from functools import lru_cache

from blondes_client.tui.canvas import Canvas
from blondes_client.tui.style import Look

# In modules. The standard asks for four; a long address only fits 80×24 with two.
QUIET_ZONES = (4, 3, 2)

_INKS = {"#": "qr-dark", ".": "qr-light"}


def size_within(link: str, look: Look, columns: int, rows: int) -> tuple[int, int]:
    """The columns and rows that it takes in that much room. Where it does not fit, the least that it needs."""
    return _size(link, _quiet_zone(link, look, columns, rows), look)


def draw_code(canvas: Canvas, link: str) -> None:
    """At the top left, in the room that `size_within` gave."""
    picture = _picture(link, _quiet_zone(link, canvas.look, canvas.width, canvas.height))
    if canvas.look.unicode:
        canvas.pixels(0, 0, [*picture, "." * len(picture)], _INKS)
    else:
        # With no half blocks, a module is two blank cells.
        canvas.pixels(0, 0, ["".join(2 * each for each in row) for row in picture for _ in range(2)], _INKS)


def _quiet_zone(link: str, look: Look, columns: int, rows: int) -> int:
    sizes = ((quiet, *_size(link, quiet, look)) for quiet in QUIET_ZONES)
    return next((quiet for quiet, wide, tall in sizes if wide <= columns and tall <= rows), QUIET_ZONES[-1])


def _size(link: str, quiet: int, look: Look) -> tuple[int, int]:
    side = len(_modules(link)) + 2 * quiet
    return (side, (side + 1) // 2) if look.unicode else (2 * side, side)


def _picture(link: str, quiet: int) -> list[str]:
    modules = _modules(link)
    blank = ["." * (len(modules) + 2 * quiet)] * quiet
    return [*blank, *("." * quiet + row + "." * quiet for row in modules), *blank]


@lru_cache(maxsize=8)
def _modules(link: str) -> tuple[str, ...]:
    import segno

    # A screen is never torn or stained, so the least correction will do, and makes the smallest code.
    return tuple("".join(".#"[module] for module in row) for row in segno.make_qr(link, error="L").matrix)
