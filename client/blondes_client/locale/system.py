"""The languages that the operating system says its user reads."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# In gettext's order. A terminal that sets one of them speaks for its user on any system.
_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def system_languages() -> Iterator[str]:
    """Codes such as "fr", the preferred first. The desktop is asked only if the variables settle nothing."""
    for variable in _VARIABLES:
        yield from map(_code, os.environ.get(variable, "").split(":"))
    yield from map(_code, _desktop_languages())


def mac_languages(preferences: Path) -> list[str]:
    import plistlib

    try:
        return [str(tag) for tag in plistlib.loads(preferences.read_bytes())["AppleLanguages"]]
    except (OSError, ValueError, KeyError, TypeError):
        return []


def _desktop_languages() -> list[str]:
    if sys.platform == "win32":
        import ctypes
        import locale

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    if sys.platform == "darwin":
        return mac_languages(Path.home() / "Library" / "Preferences" / ".GlobalPreferences.plist")
    return []


def _code(tag: str) -> str:
    return re.split(r"[-_.@]", tag)[0].lower()
