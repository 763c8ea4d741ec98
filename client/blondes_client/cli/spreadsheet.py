"""CSV that Excel and LibreOffice open as it was meant: text stays text, and is never run as a formula."""

import codecs
import csv
import io
import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from blondes_client.locale import language
from blondes_node.wire.text import flatten, same_key

# Where the comma is the decimal mark, Excel expects semicolons between cells.
_DECIMAL_COMMA = {"fr"}
_TRUTHS = {"true", "false", "vrai", "faux"}
_MONTHS = (
    " january february march april may june july august september october november december"
    " janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre"
)
# With a letter other than e, it is no number.
_ID = re.compile(r"(?=.*[a-df])[0-9a-f]{16,}")
# A spreadsheet that expects the other separator starts a cell there, quotes or not.
_FORMULA_INSIDE = re.compile(r'(?<=[,;])(?=[ "]*[-=+@])')


def print_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Of each row, those keys. The byte-order mark is how Excel knows UTF-8."""
    comma = language() in _DECIMAL_COMMA
    writer = csv.writer(text := io.StringIO(), delimiter=";" if comma else ",")
    writer.writerow(columns)
    writer.writerows([_cell(row.get(column), comma) for column in columns] for row in rows)
    sys.stdout.flush()
    sys.stdout.buffer.write(codecs.BOM_UTF8 + text.getvalue().encode())


def as_text(text: str) -> str:
    """With an apostrophe before whatever could be read as a formula, a number, a date or a truth value."""
    text = _FORMULA_INSIDE.sub("'", flatten(text))
    if not (key := same_key(text)) or _ID.fullmatch(text):
        return text
    kind = unicodedata.category(key[0])
    # The second April at a table is "April 2".
    dated = re.match(r"([a-z]{3,})[-./ ]*\d", key)
    is_date = dated and f" {dated[1]}" in _MONTHS
    return f"'{text}" if kind[0] in "NP" or kind in ("Sm", "Sc") or key in _TRUTHS or is_date else text


class Verbatim(str):
    """A cell that the game wrote, and that is meant to be read as more than text."""


def _cell(value: object, decimal_comma: bool) -> object:
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, float):
        return f"{value:.2f}".replace(".", "," if decimal_comma else ".")
    return as_text(value) if isinstance(value, str) and not isinstance(value, Verbatim) else value
