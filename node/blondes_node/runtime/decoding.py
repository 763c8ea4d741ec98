"""Turns a file that somebody may have saved again, in Notepad or PowerShell, back into text."""

import json
import logging
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

# It would warn on the terminal of bytes that it cannot read. Callers have their own words for that.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def decoded(data: bytes) -> "UnicodeDammit":
    """Unicode in any form, or else what Windows calls ANSI. Statistical detectors misread short names."""
    from bs4 import UnicodeDammit  # Late, since most commands start without any such file.

    return UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252"])
