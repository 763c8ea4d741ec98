"""Prints the poster among a command's ordinary output, with no screen."""

import os
import shutil
import sys

from prompt_toolkit import print_formatted_text
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.output import ColorDepth

from blondes_client.home import Preferences
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.poster import Poster
from blondes_client.tui.run import look_of, wants_plain
from blondes_client.tui.style import FOR_CAMERAS, style_of
from blondes_client.tui.text import in_ascii


def print_poster(poster: Poster, notes: list[str]) -> None:
    """With the notes beside the code. Only in words for a pipe, a screen reader or a small window."""
    preferences = Preferences.load()
    look = look_of(os.environ, "ascii" if preferences.get("ascii", False) else sys.stdout.encoding)
    canvas = Canvas(*shutil.get_terminal_size(), look)
    if not sys.stdout.isatty() or wants_plain(preferences) or not poster.fits(canvas):
        print(*poster.describe(), *notes, sep="\n", flush=True)
        return
    canvas = Canvas(min(canvas.width, poster.columns(canvas)), poster.rows(canvas), look)
    side, y = poster.draw(canvas), 0
    for note in notes:
        y = side.area(2, 0, side.width - 2, side.height).paragraph(y + 1, note)
    for row in canvas.rows:
        # The words keep the terminal's own colours.
        parts = [
            (style_of(pen, back, look) if back in FOR_CAMERAS else "", text if look.unicode else in_ascii(text))
            for text, pen, back in row
        ]
        while parts[-1] == ("", " "):
            parts.pop()
        print_formatted_text(FormattedText(parts), color_depth=ColorDepth(look.depth), flush=True)
