"""What a program can rely on in a version of the game, as plain data, and what a later version has lost of it.

Run as a script by a release's Python, it prints that release's. So it imports nothing of the tests.
"""

import ast
import enum
import functools
import inspect
import json
import pkgutil
import re
import sys
from importlib import import_module

PACKAGES = ("blondes_client", "blondes_node.rules", "blondes_node.strategies")
# Typed after each flag, to learn what it takes.
SAMPLES = ("", "x", "x" * 20, "x" * 40, "127.0.0.1", *map(str, (-1, 0, 0.5, 1, 2, 3, 5, 6, 20, 99, 600, 65535)))
SPECIAL = re.compile("__(a?enter|a?exit|a?iter|len|getitem|call|lt|eq|hash)__")
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


# Reading.


def public_names(module):
    """Its `__all__`, or else what it defines. What it merely imports is not its own."""
    if hasattr(module, "__all__"):
        return list(module.__all__)
    names = []
    for statement in _source(module).body:
        if isinstance(statement, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            names.append(statement.name)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            names += [n.id for n in ast.walk(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return [name for name in names if not name.startswith("_") and hasattr(module, name)]


def describe(thing):
    if inspect.isclass(thing):
        return _class(thing)
    if inspect.isroutine(thing) and callable(thing):
        inner = inspect.unwrap(thing)
        kind = "coroutine" if inspect.iscoroutinefunction(inner) else "function"
        return {"kind": "async generator" if inspect.isasyncgenfunction(inner) else kind, "takes": _parameters(thing)}
    return {"kind": "value"}


def describe_commands(parser, commands):
    """By command, then by flag or by position."""
    found = {}
    for name, each in {"": parser, **{command.prog.split()[-1]: command for command in commands}}.items():
        positions = iter(range(1, 100))
        found[name] = {
            spelling: {
                "nargs": action.nargs,
                "default": _plain(action.default),
                "required": action.required,
                "repeats": "Append" in type(action).__name__,
                "accepts": list(action.choices or filter(functools.partial(_accepts, action), SAMPLES)),
            }
            for action in each._actions
            for spelling in action.option_strings or [f"argument {next(positions)}"]
        }
    return found


def _class(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("blondes")]
    members = {name: {"kind": "value"} for base in ours for name in _attributes(base)}
    for name in {name for base in ours for name in vars(base)}:
        if not name.startswith("_") or (SPECIAL.fullmatch(name) and getattr(cls, name)):
            members[name] = describe(getattr(cls, name, None))
    # A program can name no base of ours but an exception's.
    bases = [base.__name__ for base in cls.__mro__[1:] if base not in ours or issubclass(base, BaseException)]
    is_enum = issubclass(cls, enum.Enum)
    return {
        "kind": "class",
        "bases": bases,
        "takes": None if is_enum else _parameters(cls),
        "members": members | ({each.name: {"kind": f"member {each.value!r}"} for each in cls} if is_enum else {}),
        # A longer tuple breaks whoever unpacks it.
        "unpacks": list(getattr(cls, "_fields", ())),
    }


def _attributes(cls):
    """The public ones that it declares, or that its methods give to `self`."""
    written = [
        node.attr
        for definition in ast.walk(_source(sys.modules[cls.__module__]))
        if isinstance(definition, ast.ClassDef) and definition.name == cls.__name__
        for node in ast.walk(definition)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self"
    ]
    return [name for name in (*written, *inspect.get_annotations(cls)) if not name.startswith("_")]


def _parameters(function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # An exception with no constructor of its own.
        return None
    return [[p.name, p.kind.name, None if p.default is p.empty else _plain(p.default)] for p in parameters]


def _accepts(action, text):
    try:
        (action.type or str)(text)
    except Exception:
        return False
    return True


def _plain(value):
    return re.sub(r" at 0x\w+", "", repr(value))


@functools.cache
def _source(module):
    return ast.parse(inspect.getsource(module))


# Comparing. Each of these yields one line for each thing that would break a program.


def lost_from(modules):
    """`modules` is a release's, and is held against the code that this process runs."""
    for path, names in modules.items():
        try:
            module = import_module(path)
        except ModuleNotFoundError:
            yield f"{path} is gone"
            continue
        now = {name: describe(getattr(module, name)) for name in names if hasattr(module, name)}
        yield from _lost_members(path, names, now)


def lost_commands(then, now):
    for command, flags in then.items():
        if command not in now:
            yield f"blondes {command} is gone"
            continue
        for flag, was in flags.items():
            if not (today := now[command].get(flag)):
                yield f"blondes {command} {flag} is gone"
                continue
            if refused := [text for text in was["accepts"] if text not in today["accepts"]]:
                yield f"blondes {command} {flag} no longer takes {refused}"
            for key in ("nargs", "default", "repeats"):
                if was[key] != today[key]:
                    yield f"blondes {command} {flag}: {key} was {was[key]}, and is {today[key]}"
        for flag, today in now[command].items():
            if today["required"] and not flags.get(flag, {}).get("required"):
                yield f"blondes {command} now requires {flag}"


def _lost_members(owner, then, now):
    for name, was in then.items():
        path, today = f"{owner}.{name}", now.get(name)
        if today is None:
            yield f"{path} is gone"
        elif was["kind"] != today["kind"]:
            yield f"{path} was a {was['kind']}, and is a {today['kind']}"
        else:
            if was.get("takes") is not None:
                yield from _lost_parameters(path, was["takes"], today["takes"] or [])
            if was["kind"] == "class":
                yield from (f"{path} is no longer a {base}" for base in was["bases"] if base not in today["bases"])
                if was["unpacks"] != today["unpacks"]:
                    yield f"{path} unpacked as {was['unpacks']}, and does as {today['unpacks']}"
                yield from _lost_members(path, was["members"], today["members"])


def _lost_parameters(path, then, now):
    by_name = {name: (place, kind, default) for place, (name, kind, default) in enumerate(now)}
    for place, (name, kind, default) in enumerate(then):
        if name not in by_name:
            yield f"{path} no longer takes {name}"
            continue
        new_place, new_kind, new_default = by_name.pop(name)
        widened = new_kind == "POSITIONAL_OR_KEYWORD" and not kind.startswith("VAR")
        if (kind != new_kind and not widened) or (kind in POSITIONAL and place != new_place):
            yield f"{path} takes {name} in another place"
        if default not in (None, new_default):
            yield f"{path}: the default of {name} was {default}, and is {new_default}"
    for name, (_, kind, default) in by_name.items():
        if default is None and not kind.startswith("VAR"):
            yield f"{path} now requires {name}"


def _modules(paths):
    modules = {path: import_module(path) for path in paths}
    return {path: {name: describe(getattr(m, name)) for name in public_names(m)} for path, m in modules.items()}


if __name__ == "__main__":
    inside = [m.name for top in PACKAGES[1:] for m in pkgutil.walk_packages(import_module(top).__path__, f"{top}.")]
    commands = describe_commands(*import_module(sys.argv[1]).whole_parser())
    json.dump({"packages": _modules(PACKAGES), "submodules": _modules(inside), "commands": commands}, sys.stdout)
