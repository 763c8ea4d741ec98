"""The error that is already in words."""

from blondes_node.wire.text import clean

# Enough of what somebody typed for her to recognise it.
MAX_QUOTED_CHARACTERS = 60


class Failure(Exception):
    """Something foreseen went wrong. A command ends with status 1, and a screen shows a notice."""

    def sentence(self) -> str:
        """One sentence in the player's language that says what to do. By default, the error's own text."""
        return str(self)


def quote(text: str) -> str:
    line = clean(text)
    return line if len(line) <= MAX_QUOTED_CHARACTERS else line[: MAX_QUOTED_CHARACTERS - 1] + "…"
