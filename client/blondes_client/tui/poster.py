"""The poster that brings phones to a table: its QR code, its addresses, and what to know about them."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from blondes_client.locale.formality import _
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.pane import FULL_COLUMNS
from blondes_client.tui.text import Span, wrap
from blondes_client.tui.widgets import qr
from blondes_node.wire.addresses import ip_of

# Beside the code. In less, an address would not stay on one line.
SIDE_COLUMNS, MAX_SIDE_COLUMNS = 39, 56
ADVICE_ROWS = 2

_FRAME_ROWS = 3


@dataclass(frozen=True)
class Poster:
    link: str
    """What the code carries."""
    address: str
    """What to type instead."""
    tv_address: str

    def fits(self, canvas: Canvas) -> bool:
        """A part of a code is no use."""
        columns, rows = self._code_size(canvas)
        return canvas.width >= max(FULL_COLUMNS, columns + SIDE_COLUMNS) and canvas.height >= rows + ADVICE_ROWS

    def columns(self, canvas: Canvas) -> int:
        return self._code_size(canvas)[0] + MAX_SIDE_COLUMNS

    def rows(self, canvas: Canvas) -> int:
        return self._code_size(canvas)[1] + ADVICE_ROWS

    def draw(self, canvas: Canvas) -> Canvas:
        """In the middle of a canvas that it fits. Returns what is left beside the code."""
        columns, rows = self._code_size(canvas)
        canvas = canvas.middle(self.columns(canvas), self.rows(canvas))
        qr.draw_code(canvas.area(0, 0, columns, rows), self.link)
        for y, line in enumerate(self._advice(), rows):
            canvas.spans(1, y, [line])
        side = canvas.area(columns + 1, 0, canvas.width - columns - 1, rows)
        text, y = side.area(2, 0, side.width - 2, rows), 0
        for line in [(_("Scan this with a phone to play"), "gold bold"), *self._addresses()]:
            y = text.paragraph(y, *line)
        return side.area(0, y, side.width, rows - y)

    def draw_in_words(self, canvas: Canvas, y: int = 0) -> int:
        """Where it does not fit. Returns the row after it."""
        columns, rows = qr.size_within(self.link, canvas.look, 0, 0)
        plea = _("The QR code needs a window of {columns}×{rows}.")
        plea = plea.format(columns=max(FULL_COLUMNS, columns + SIDE_COLUMNS), rows=rows + ADVICE_ROWS + _FRAME_ROWS)
        for line in [*self._addresses(), (plea, "dim")]:
            y = canvas.paragraph(y, *line)
        return y

    def draw_advice(self, canvas: Canvas, y: int) -> int:
        """Those of its lines that fit whole. Returns the row after them."""
        for text, ink in self._advice():
            if y + len(wrap(text, canvas.width)) <= canvas.height:
                y = canvas.paragraph(y, text, ink)
        return y

    def describe(self) -> list[str]:
        link = [_("Or send this link: {link}").format(link=self.link)] * ("#" in self.link.removeprefix(self.address))
        phone, tv, *advice = (text for text, _ink in (*self._addresses(), *self._advice()))
        return [phone, *link, tv, *advice]

    def _code_size(self, canvas: Canvas) -> tuple[int, int]:
        return qr.size_within(self.link, canvas.look, canvas.width - SIDE_COLUMNS, canvas.height - ADVICE_ROWS)

    def _addresses(self) -> list[Span]:
        return [
            (_("Phones: {address}").format(address=self.address), "bold"),
            (_("TV: {address}").format(address=self.tv_address), ""),
        ]

    def _advice(self) -> list[Span]:
        ip = ip_of(urlsplit(self.link).hostname or "")
        if ip and ip.is_loopback:
            reach = _("No phone can reach this address: connect this laptop to the Wi-Fi."), "bad"
        else:
            # Android leaves a Wi-Fi that has no internet.
            reach = _("Page will not open? Join this laptop's Wi-Fi, and turn mobile data off."), "info"
        return [reach, (_("This is plain HTTP: others on this network can read the cards and the chat."), "dim")]
