"""Tu or vous. A translation offers both forms in brackets, as in "À [toi|vous] de jouer"; the Brune gets the second."""

import re
from contextvars import ContextVar

from blondes_client import locale
from blondes_client.locale import N_, pgettext

__all__ = ["N_", "_", "formal", "ngettext", "pgettext", "says_tu"]

formal: ContextVar[bool] = ContextVar("formal", default=False)

_FORMS = re.compile(r"\[([^\[\]|]*)\|([^\[\]|]*)\]")
# "Ton" is also a noun, but not one that comes up at a card table.
_TU = re.compile(r"\b(?:tu|toi|te|ton|ta|tes|stp)\b|(?<![\w-])t['’]\w", re.IGNORECASE)


def _(message: str) -> str:
    return _addressed(locale._(message))


def ngettext(singular: str, plural: str, count: int) -> str:
    return _addressed(locale.ngettext(singular, plural, count))


def says_tu(text: str) -> bool:
    return _TU.search(text) is not None


def _addressed(text: str) -> str:
    return _FORMS.sub(r"\2" if formal.get() else r"\1", text) if "[" in text else text
