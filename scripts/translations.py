"""Checks the catalogues against the source, and prints each missing message as an entry to fill in.

python3 scripts/translations.py [PATH...]     only the messages of these files or folders
"""

import ast
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from string import Formatter

from _environment import ROOT, enter

enter()

import polib

from blondes_client.locale import LANGUAGES, SOURCE_LANGUAGE, catalogue_files

SOURCE = ROOT / "client" / "blondes_client"
PAGE_SOURCE = ROOT / "client" / "page" / "src"
SOURCES = [SOURCE, PAGE_SOURCE]
MARKERS = {
    "_": ("singular",),
    "N_": ("singular",),
    "ngettext": ("singular", "plural"),
    "pgettext": ("context", "singular"),
}
STRING = r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
TYPESCRIPT_CALL = re.compile(rf"\b({'|'.join(MARKERS)})\(\s*{STRING}(?:\s*,\s*{STRING})?")

Key = tuple[str | None, str]
Call = tuple[str, list[str]]
"""A function's name, and the literal strings with which its arguments start."""


@dataclass(frozen=True)
class Message:
    plural: str | None
    path: Path


def python_calls(path: Path) -> Iterator[Call]:
    """Read from the syntax tree, since on Python 3.11 the usual extractors miss calls inside f-strings."""
    calls = (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        values = (argument.value if isinstance(argument, ast.Constant) else None for argument in call.args)
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        yield name, [str(text) for text in takewhile(lambda value: isinstance(value, str), values)]


def typescript_calls(path: Path) -> Iterator[Call]:
    """Read by pattern, so that checking a translation needs no Node. Python reads such strings alike."""
    for name, *strings in TYPESCRIPT_CALL.findall(path.read_text("utf-8")):
        yield name, [ast.literal_eval(string) for string in strings if string]


def source_messages(*sources: Path) -> dict[Key, list[Message]]:
    readers = {".py": python_calls, ".ts": typescript_calls, ".tsx": typescript_calls}
    messages: dict[Key, list[Message]] = {}
    for path in sorted(path for source in sources for path in source.rglob("*") if path.suffix in readers):
        for name, strings in readers[path.suffix](path):
            roles = MARKERS.get(name, ())
            if roles and len(strings) >= len(roles):
                texts = dict(zip(roles, strings, strict=False))
                key = (texts.get("context"), texts["singular"])
                messages.setdefault(key, []).append(Message(texts.get("plural"), path))
    return messages


def placeholders(text: str) -> set[str]:
    braces = {f"{{{name}!{conversion}}}" for _, name, _, conversion in Formatter().parse(text) if name is not None}
    return braces | set(re.findall(r"%(?:\(\w+\))?[srd]", text))


def forms(entry: polib.POEntry) -> list[str]:
    return list(entry.msgstr_plural.values()) if entry.msgid_plural else [entry.msgstr]


def keeps_placeholders(entry: polib.POEntry) -> bool:
    """A singular form may do without the count ("une carte"), but no form may invent a placeholder."""
    try:
        offered = placeholders(entry.msgid) | placeholders(entry.msgid_plural)
        used = [placeholders(form) for form in forms(entry)]
    except ValueError:
        return False
    return all(names <= offered for names in used) and used[-1] == placeholders(entry.msgid_plural or entry.msgid)


def faults(sources: list[Path], catalogues: list[Path], only: list[Path]) -> list[str]:
    messages = source_messages(*sources)
    wanted = {
        key for key, uses in messages.items() for use in uses if not only or any(map(use.path.is_relative_to, only))
    }
    found: list[str] = []
    entries: dict[Key, tuple[polib.POEntry, str]] = {}
    for path in catalogues:
        for entry in polib.pofile(str(path), encoding="utf-8").translated_entries():
            key = (entry.msgctxt, entry.msgid)
            first, first_file = entries.setdefault(key, (entry, path.name))
            if key not in messages and (not only or path in only):
                found.append(f"# {path.name}: no longer used: {entry.msgid!r}")
            elif key in wanted and not keeps_placeholders(entry):
                found.append(f"# {path.name}: placeholders differ: {entry.msgid!r}")
            elif key in wanted and forms(entry) != forms(first):
                found.append(f"# {path.name}: translated otherwise in {first_file}: {entry.msgid!r}")
    for (context, singular), (use, *_) in messages.items():
        known = entries.get((context, singular))
        if (context, singular) in wanted and (known is None or known[0].msgid_plural != (use.plural or "")):
            blank = polib.POEntry(msgctxt=context, msgid=singular)
            if use.plural:
                blank.msgid_plural, blank.msgstr_plural = use.plural, {0: "", 1: ""}
            found.append(blank.__unicode__(wrapwidth=0))
    return found


def main() -> int:
    only = [Path(argument).resolve() for argument in sys.argv[1:]]
    status = 0
    for code in LANGUAGES.keys() - {SOURCE_LANGUAGE}:
        if found := faults(SOURCES, catalogue_files(code), only):
            print(f"# {code}: {len(found)} to mend", *found, sep="\n")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
