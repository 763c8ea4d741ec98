"""The settings file, `settings.toml`, which the game writes and its player may edit."""

import codecs
import logging
import re
import tomllib
from pathlib import Path
from typing import Self, TypeVar

from blondes_client.home.folder import home_folder
from blondes_client.locale import LANGUAGES, N_, _
from blondes_client.locale.reasons import reason_of
from blondes_node.private import write_private
from blondes_node.wire.text import MAX_NAME_CHARACTERS, clean, same_key

Value = str | bool | int | float | list[str]
V = TypeVar("V", str, bool, int, float, list[str])

# Real settings take a few hundred bytes; anything this large is another file under the same name.
MAX_SETTINGS_BYTES = 64 * 1024

_log = logging.getLogger(__name__)


class _Broken(Exception):
    """Carries an untranslated message, since the language is not known until the file has been read."""

    def __init__(self, message: str, **facts: object) -> None:
        self.message = message
        self.facts = facts


class Preferences:
    """With no path they live in memory only, as an ssh guest's do."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self._values: dict[str, object] = {}
        self._changes: dict[str, Value | None] = {}
        self._broken: _Broken | None = None

    @classmethod
    def load(cls, path: Path | None = None) -> Self:
        """Never fails: a broken file gives the defaults, and `trouble` says why."""
        path = path or home_folder() / "settings.toml"
        preferences = cls(path)
        try:
            preferences._values = _parse(_read(path))
        except _Broken as broken:
            preferences._broken = broken
        return preferences

    @property
    def trouble(self) -> str | None:
        """One sentence on why the file could not be read or saved."""
        if self._broken is None:
            return None
        facts = {
            name: reason_of(fact) if isinstance(fact, OSError) else fact for name, fact in self._broken.facts.items()
        }
        cause = _(self._broken.message).format(**facts)
        return _("The settings file {path} is left aside, untouched: {cause}.").format(path=self.path, cause=cause)

    @property
    def name(self) -> str | None:
        return clean(self.get("name", "")) or None

    @name.setter
    def name(self, name: str | None) -> None:
        self.set("name", name and clean(name)[:MAX_NAME_CHARACTERS])

    @property
    def language(self) -> str | None:
        return _language_code(self.get("language", ""))

    @language.setter
    def language(self, code: str | None) -> None:
        self.set("language", code)

    def get(self, key: str, default: V) -> V:
        """The stored value if it has the default's type, else the default."""
        value = self._values.get(key)
        if isinstance(default, float) and type(value) is int:
            value = float(value)
        if isinstance(value, list) and not all(isinstance(item, str) for item in value):
            return default
        if isinstance(value, type(default)) and isinstance(value, bool) == isinstance(default, bool):
            return value
        return default

    def set(self, key: str, value: Value | None) -> None:
        """None removes the key."""
        self._values[key] = self._changes[key] = value

    def save(self) -> None:
        """Writes only what was set, keeping comments and edits made meanwhile. A failure shows in `trouble`."""
        if self.path is None or not self._changes:
            return
        try:
            write_private(self.path.resolve(), _edited(_read(self.path), self._changes).encode())
        except _Broken as broken:
            self._broken = broken
        except OSError as error:
            _log.warning("The settings could not be saved: %s", error)
            self._broken = _Broken(N_("it cannot be written ({reason})"), reason=error)
        else:
            self._changes.clear()
            self._broken = None


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SETTINGS_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise _Broken(N_("it cannot be read ({reason})"), reason=error) from error
    if len(data) > MAX_SETTINGS_BYTES:
        raise _Broken(N_("it is too large to be a settings file"))
    try:
        text = _decode(data)
    except UnicodeDecodeError as error:
        raise _Broken(N_("it is not text; save it as UTF-8")) from error
    text = re.sub(r"\r+\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    # French keyboards type no-break spaces easily, and they look like any other. Those inside quotes are kept.
    return re.sub(r"""(".*"|'.*')|[\xa0\u202f]""", lambda found: found[1] or " ", text)


def _decode(data: bytes) -> str:
    """Reads the encodings that Notepad and PowerShell write."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    if b"\0" in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        if data.startswith(codecs.BOM_UTF8):
            raise
        return data.decode("cp1252")


def _parse(text: str) -> dict[str, object]:
    try:
        stored = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _syntax_fault(text, str(error)) from error
    values: dict[str, object] = {}
    for key, value in stored.items():
        if same_key(key) in values:
            raise _Broken(N_("“{key}” is set twice"), key=same_key(key))
        values[same_key(key)] = value
    name, code = values.get("name", ""), values.get("language", "")
    if not isinstance(name, str) or len(clean(name)) > MAX_NAME_CHARACTERS:
        raise _Broken(N_("the name must be in quotes, with {limit} characters at most"), limit=MAX_NAME_CHARACTERS)
    if not isinstance(code, str) or (code and not _language_code(code)):
        raise _Broken(N_("the language must be one of {choices}"), choices=", ".join(f'"{c}"' for c in LANGUAGES))
    return values


def _syntax_fault(text: str, complaint: str) -> _Broken:
    lines = text.rstrip().split("\n")
    place = re.search(r"at line (\d+)", complaint)
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line = clean(lines[number - 1])[:40]
    if complaint.startswith("Cannot overwrite"):
        return _Broken(N_("line {number} ({line}) repeats a setting"), number=number, line=line)
    return _Broken(
        N_('line {number} ({line}) should look like name = "Marie", with straight quotes'), number=number, line=line
    )


def _language_code(text: str) -> str | None:
    """Takes "fr", "FR", "fr_FR.UTF-8" and "Français" alike."""
    key = re.split(r"[-_.]", same_key(text))[0]
    return next((code for code, name in LANGUAGES.items() if key in (code, same_key(name))), None)


def _edited(text: str, changes: dict[str, Value | None]) -> str:
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    _parse(text)
    try:
        document = tomlkit.parse(text)
    except TOMLKitError as error:
        raise _syntax_fault(text, str(error)) from error
    spelling = {same_key(key): key for key in document}
    for key, value in changes.items():
        if value is None:
            document.pop(spelling.get(key, key), None)
        else:
            document[spelling.get(key, key)] = value
    return tomlkit.dumps(document)
