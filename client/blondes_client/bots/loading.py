"""From what somebody typed (a built-in name, FILE.py:Class or a folder) to something that makes players."""

import inspect
import sys
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from random import Random
from types import ModuleType

from blondes_client.bots.bot import Bot
from blondes_client.locale import _
from blondes_client.locale.failure import Failure
from blondes_node.strategies import NAMES, Strategy, create
from blondes_node.wire.text import MAX_NAME_CHARACTERS, clean

loading: ContextVar[bool] = ContextVar("loading", default=False)
"""True while a bot's file is being run for its classes."""

_modules: dict[Path, ModuleType] = {}


class BadBot(Failure):
    """A strategy that cannot be loaded."""


def split(strategy: str) -> tuple[Path, str]:
    """The file and the class, which is empty if it was left out. The path may have a colon of its own."""
    file, colon, name = strategy.rpartition(":")
    if not colon or strategy.lower().endswith(".py"):
        file, name = strategy, ""
    if not file.lower().endswith(".py"):
        sentence = _("“{text}” is not a strategy: choose among {names}, or give FILE.py:Class.")
        raise BadBot(sentence.format(text=clean(strategy), names=", ".join(NAMES)))
    path = Path(file).expanduser()
    if not path.is_file():
        raise BadBot(_("There is no file {path}.").format(path=path))
    return path, name


def short_name(strategy: str) -> str:
    """Fit for a seat at a table."""
    if strategy in NAMES:
        return strategy
    path, name = split(strategy)
    return clean(name or path.stem)[:MAX_NAME_CHARACTERS]


def maker_of(strategy: str) -> Callable[[int], Strategy]:
    """A function from a seed to a new player. A user's file is run here, once."""
    if strategy in NAMES:
        lucky = strategy in ("random", "flat")  # Seeding costs as much as a move.
        unused = Random()
        return lambda seed: create(strategy, Random(seed) if lucky else unused)
    bot = class_of(strategy)
    return lambda seed: bot()


def class_of(strategy: str) -> type[Bot]:
    path, name = split(strategy)
    bots = bots_in(path)
    chosen = getattr(_run(path), name, None) if name else next(iter(bots.values())) if len(bots) == 1 else None
    if _plays(chosen):
        assert isinstance(chosen, type)
        return chosen
    if chosen is not None:
        sentence = _("{name} in {path} must be a subclass of blondes_client.Bot with a play method.")
    elif not bots:
        sentence = _("{path} has no subclass of blondes_client.Bot with a play method.")
    elif name:
        sentence = _("{path} has no class {name}: choose among {names}.")
    else:
        sentence = _("{path} has several bots: write {path}:Class, with one of {names}.")
    raise BadBot(sentence.format(path=path, name=clean(name), names=", ".join(bots)))


def bots_in(path: Path) -> dict[str, type[Bot]]:
    """The bots that this file itself defines, by name, apart from those whose name starts with an underscore."""
    module = _run(path)
    public = ((name, value) for name, value in vars(module).items() if not name.startswith("_"))
    return {name: value for name, value in public if _plays(value) and value.__module__ == module.__name__}


def first_line_of(error: BaseException) -> str:
    return clean(f"{type(error).__name__}: {error}").removesuffix(":").rstrip(".")


def _plays(value: object) -> bool:
    return inspect.isclass(value) and issubclass(value, Bot) and value.play is not Bot.play


def _run(path: Path) -> ModuleType:
    file = path.resolve()
    if file not in _modules:
        # A name of its own, since two authors may both have a bot.py, and one may have a random.py.
        name = f"blondes_bot_{len(sys.modules)}_{file.stem}".replace(".", "_")
        spec = spec_from_file_location(name, file, loader=_FreshLoader(name, str(file)))
        assert spec and spec.loader
        module = sys.modules[name] = module_from_spec(spec)
        if str(file.parent) not in sys.path:
            sys.path.append(str(file.parent))
        token = loading.set(True)
        try:
            spec.loader.exec_module(module)
        except (Exception, SystemExit) as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
            line = lines[-1] if lines else getattr(error, "lineno", None) or 1
            sentence = _("{path} cannot be loaded, at line {line}: {error}.")
            raise BadBot(sentence.format(path=path, line=line, error=first_line_of(error))) from None
        finally:
            loading.reset(token)
        _modules[file] = module
    return _modules[file]


class _FreshLoader(SourceFileLoader):
    """Reads the source every time: cached bytecode misses an edit made within the same second."""

    def path_stats(self, path: str) -> dict[str, float]:
        raise OSError
