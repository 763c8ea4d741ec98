"""The player's language. Messages are written in English, and translated in `<language>/<area>.po`."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from blondes_client.locale.system import system_languages

SOURCE_LANGUAGE = "en"
# Each language under its own name. Every one but the source has a folder of catalogues beside this file.
LANGUAGES = {"fr": "Français", "en": "English"}


@dataclass
class _Reader:
    language: str | None = None


# One process serves several readers (ssh guests). The variable holds the reader rather than her language,
# so that a change made in a key handler, which runs in a copy of the context, reaches all her tasks.
_own_reader = _Reader()
_reader: ContextVar[_Reader] = ContextVar("reader")


def language() -> str:
    reader = _reader.get(_own_reader)
    if reader.language is None:
        reader.language = default_language()
    return reader.language


def default_language() -> str:
    """The first of the system's languages that the game speaks."""
    return next((code for code in system_languages() if code in LANGUAGES), SOURCE_LANGUAGE)


def set_language(code: str) -> None:
    """Changes the language of the enclosing `speaking` block, or of the whole process outside one."""
    if code not in LANGUAGES:
        raise ValueError(f"unknown language {code!r}")
    _reader.get(_own_reader).language = code


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Gives this block, and the tasks started in it, a language of their own."""
    token = _reader.set(_Reader())
    try:
        set_language(code)
        yield
    finally:
        _reader.reset(token)


def _(message: str) -> str:
    # gettext answers the empty message with the catalogue's header.
    return message and _catalogue(language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(language()).ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    return _catalogue(language()).pgettext(context, message)


def N_(message: str) -> str:
    """Marks a message that `_` translates later, once the reader is known."""
    return message


def catalogue_files(code: str) -> list[Path]:
    return sorted((Path(__file__).parent / code).glob("*.po"))


@cache
def _catalogue(code: str) -> NullTranslations:
    if code == SOURCE_LANGUAGE:
        return NullTranslations()
    import polib

    merged = polib.POFile()
    merged.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    for path in catalogue_files(code):
        area = polib.pofile(str(path), encoding="utf-8")
        merged.extend(area.translated_entries())
        if "Plural-Forms" in area.metadata:
            merged.metadata["Plural-Forms"] = area.metadata["Plural-Forms"]
    return GNUTranslations(io.BytesIO(merged.to_binary()))
