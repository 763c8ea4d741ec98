"""Text that somebody typed: names, table names and chat."""

import re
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
# These take room and show nothing: Hangul fillers, the empty braille cell, and their like.
_BLANK = re.compile("[\u115f\u1160\u2800\u3164\uffa0\ufffc\U00013441\U00013442\U0001d159]")
_NONCHARACTERS = "\ufdd0-\ufdef" + "".join(chr(plane << 16 | end) for plane in range(17) for end in (0xFFFE, 0xFFFF))
# Variation selectors, tags, and the rest of what Unicode says to ignore, apart from its format characters.
_IGNORABLE = "\u034f\u17b4\u17b5\u180b-\u180f\u2065\ufe00-\ufe0f\ufff0-\ufff8\U00016fe4\U000e0000-\U000e0fff"
_INVISIBLE = re.compile(f"{_BLANK.pattern}|[{_JOINERS}{_IGNORABLE}{_NONCHARACTERS}]")
# Unicode does not take these apart into a letter and its accent.
_UNMARKED = str.maketrans({"œ": "oe", "æ": "ae", **dict(zip("’łøđħŧı", "'lodhti", strict=True))})


def flatten(text: str) -> str:
    """One line with no control character, and no space at its ends or twice in a row.

    What is stored depends on this, such as a passphrase's hash and the names in a record, so it must not change.
    """
    if not text.isprintable():
        text = "".join(c for c in text if c.isspace() or c in _JOINERS or unicodedata.category(c) not in _UNPRINTABLE)
    return unicodedata.normalize("NFC", " ".join(text.split())).strip(_JOINERS + " ")


def clean(text: str) -> str:
    """Flattened, and empty if nothing shows. An accent needs a letter to stand on."""
    line = flatten(text)
    return line if any(unicodedata.category(c)[0] not in "MZ" for c in _INVISIBLE.sub("", line)) else ""


def cut(text: str, limit: int) -> str:
    """Clean, and no longer than that. A huge text costs no more than a long one."""
    line = clean(text[: 4 * limit])
    return line if len(line) <= limit else clean(line[:limit])


def same_key(text: str) -> str:
    """Equal for texts that differ only in letter case, accents, invisible characters or spaces at the ends."""
    if text.isascii():
        return clean(text).lower()
    letters = unicodedata.normalize("NFKD", clean(_INVISIBLE.sub("", text))).casefold()
    return "".join(c for c in letters if not unicodedata.combining(c)).translate(_UNMARKED)


def unique_name(name: str, taken: Iterable[str]) -> str:
    """A second Marie becomes "Marie 2"."""
    keys = {key for other in taken for key in _readings(other)}
    candidate, number = name, 1
    while keys & _readings(candidate):
        number += 1
        suffix = f" {number}"
        candidate = name[: MAX_NAME_CHARACTERS - len(suffix)].rstrip() + suffix
    return candidate


def _readings(name: str) -> set[str]:
    """A terminal shows a blank as nothing, or as a space."""
    return {same_key(each) for each in {name, _BLANK.sub(" ", name)}}
