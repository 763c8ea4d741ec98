"""Text that somebody typed: names, table names and chat."""

import unicodedata
from collections.abc import Iterable

# Long enough for "Marie-Antoinette 2", short enough for six to fit round a table.
MAX_NAME_CHARACTERS = 24
MAX_TABLE_NAME_CHARACTERS = 64
MAX_CHAT_CHARACTERS = 200
MAX_PASSPHRASE_CHARACTERS = 200

# Emoji and several scripts need these two format characters; the others can reorder or hide a screen's text.
_JOINERS = "\u200c\u200d"
_UNPRINTABLE = {"Cc", "Cf", "Cs"}
# Unicode does not take these apart into a letter and its accent.
_UNMARKED = str.maketrans({"œ": "oe", "æ": "ae", **dict(zip("’łøđħŧı", "'lodhti", strict=True))})


def clean(text: str) -> str:
    """One line with no control character, and no space at its ends or twice in a row."""
    kept = (c for c in text if c.isspace() or c in _JOINERS or unicodedata.category(c) not in _UNPRINTABLE)
    return unicodedata.normalize("NFC", " ".join("".join(kept).split())).strip(_JOINERS + " ")


def same_key(text: str) -> str:
    """Equal for texts that differ only in letter case, accents or spaces at the ends."""
    letters = unicodedata.normalize("NFKD", clean(text)).casefold()
    return "".join(c for c in letters if not unicodedata.combining(c) and c not in _JOINERS).translate(_UNMARKED)


def unique_name(name: str, taken: Iterable[str]) -> str:
    """A second Marie becomes "Marie 2"."""
    keys = {same_key(other) for other in taken}
    candidate, number = name, 1
    while same_key(candidate) in keys:
        number += 1
        suffix = f" {number}"
        candidate = name[: MAX_NAME_CHARACTERS - len(suffix)].rstrip() + suffix
    return candidate
