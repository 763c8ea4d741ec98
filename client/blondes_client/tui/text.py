"""Text on a grid of cells: how wide it is, and how it is cut, wrapped and spelled in ASCII."""

import unicodedata
from functools import lru_cache

from wcwidth import wcwidth

Span = tuple[str, str]
"""Some text, and its ink."""

# More marks than any script stacks on one letter would spill over the lines around it.
MAX_MARKS_A_CELL = 3

_ASCII = str.maketrans(
    "─━═╌│┃║╎╭╮╰╯┌┐└┘┏┓┗┛╔╗╚╝├┤▶◀▲▼●○•·…✓✗★▮█▓▒░▀▄→←↑↓↔’«»“”–—×♦",
    '-==-||#:..\'\'++++++++####++><^v*o*-.+x*###=:#_><^v-\'""""--x*',
)


def _joins_emoji(character: str) -> bool:
    """Terminals disagree about the width of what these join or restyle, so the parts are shown one by one."""
    return "\ufe00" <= character <= "\ufe0f" or "\U0001f3fb" <= character <= "\U0001f3ff" or character == "\u20e3"


@lru_cache(maxsize=2048)
def cells(text: str) -> tuple[str, ...]:
    """One string for each column, the second of a wide character being empty. No control character gets through."""
    if text.isascii() and text.isprintable():
        return tuple(text)
    found: list[str] = []
    for character in unicodedata.normalize("NFC", text):
        if character.isspace():
            character = " "
        elif "\U0001f1e6" <= character <= "\U0001f1ff":  # half a flag: show its letter
            character = chr(ord(character) - 0x1F1E6 + ord("A"))
        elif unicodedata.category(character) in ("Cc", "Cf", "Cs") or _joins_emoji(character):
            continue
        columns = wcwidth(character)
        if columns > 0:
            found += [character, ""][:columns]
        elif columns == 0 and found:
            base = -1 if found[-1] else -2
            if len(found[base]) <= MAX_MARKS_A_CELL:
                found[base] += character
    return tuple(found)


def printable(text: str) -> str:
    return "".join(cells(text))


def width(text: str) -> int:
    return len(cells(text))


def clip(text: str, columns: int) -> str:
    """At most that wide, with an ellipsis where it was cut."""
    found = cells(text)
    if len(found) <= columns:
        return text
    if columns < 1:
        return ""
    end = columns - 1
    return "".join(found[: end if found[end] else end - 1]) + "…"


def tail(text: str, columns: int) -> str:
    """The end of a text, at most that wide."""
    found = cells(text)
    return "".join(found[max(0, len(found) - columns) :])


@lru_cache(maxsize=512)
def wrap(text: str, columns: int) -> tuple[str, ...]:
    """Breaks at ordinary spaces only, so French punctuation stays with its word."""
    columns = max(2, columns)
    lines = [""]
    for word in text.split(" "):
        joined = f"{lines[-1]} {word}" if lines[-1] else word
        if width(joined) <= columns:
            lines[-1] = joined
            continue
        if not lines[-1]:
            lines.pop()
        rest = cells(word)
        while len(rest) > columns:
            end = columns if rest[columns] else columns - 1
            lines.append("".join(rest[:end]))
            rest = rest[end:]
        lines.append("".join(rest))
    return tuple(lines)


def in_ascii(text: str) -> str:
    """As wide as the text, so that a layout holds."""
    return "".join(map(_cell_in_ascii, cells(text)))


@lru_cache(maxsize=1024)
def _cell_in_ascii(cell: str) -> str:
    letter = unicodedata.normalize("NFKD", cell.translate(_ASCII))[:1]
    return letter if letter and letter.isascii() else "?"
