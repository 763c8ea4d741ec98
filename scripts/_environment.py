"""Lets a script run from a fresh clone: `enter()` installs what it needs, then runs it again in there.

An old Python must get far enough to be told so: this file keeps to syntax that 3.6 reads.
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Callable, Dict, List, NoReturn, Sequence

ROOT = Path(__file__).resolve().parent.parent
OLDEST_PYTHON = (3, 11)
# Tried by name when the Python that was typed is too old, as the one that comes with macOS is.
NEWER_PYTHONS = ["python3.{}".format(minor) for minor in range(20, OLDEST_PYTHON[1] - 1, -1)]
# Set for the run that follows a repair, so that a repair which did not help is not tried for ever.
MENDED = "BLONDES_MENDED"


def enter(*extras: str) -> None:
    """Returns only in an environment that has this checkout installed, with these extras of pyproject.toml."""
    require_python()
    if has_project(extras):
        return
    folder = ROOT / "-".join((".venv", *extras))
    damaged = Path(sys.prefix).resolve() == folder.resolve()
    if damaged and os.environ.get(MENDED) == str(folder):
        fail(
            "{} is damaged: delete that folder and try again.".format(folder),
            "{} est abîmé : supprime ce dossier et réessaie.".format(folder),
        )
    target = ".[{}]".format(",".join(extras)) if extras else "."
    python = prepare(folder, ["--editable", target], recipe=repr(requirements(extras)), mend=damaged)
    mended = {MENDED: str(folder)} if damaged else {}
    sys.exit(wait_for([str(python), *sys.argv], dict(with_programs_of(python), **mended)))


def require_python() -> None:
    if sys.version_info[:2] >= OLDEST_PYTHON:
        return
    for name in NEWER_PYTHONS:
        newer = shutil.which(name)
        if newer and succeeds([newer, "-c", "import sys; sys.exit(sys.version_info < {})".format(OLDEST_PYTHON)]):
            sys.exit(wait_for([newer, *sys.argv], dict(os.environ)))
    versions = (*OLDEST_PYTHON, *sys.version_info[:2])
    fail(
        "Les blondes needs Python {}.{} or later, and this is {}.{}: install it from python.org.".format(*versions),
        "Les blondes demande Python {}.{} ou plus, et celui-ci est le {}.{} : installe-le depuis python.org.".format(
            *versions
        ),
    )


def requirements(extras: Sequence[str]) -> List[str]:
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    optional = [line for extra in extras for line in project["optional-dependencies"][extra]]
    return ["{name}=={version}".format(**project), *project["dependencies"], *optional]


def has_project(extras: Sequence[str]) -> bool:
    import re
    from importlib import metadata, util

    package = util.find_spec("blondes_client")
    if package is None or ROOT not in Path(package.origin or "").resolve().parents:
        return False
    try:
        for requirement in requirements(extras):
            if ";" not in requirement:  # Only pip can tell which systems need the others.
                metadata.distribution(re.split(r"[^\w.-]", requirement)[0])
    except metadata.PackageNotFoundError:
        return False
    return True


def prepare(folder: Path, pip_arguments: Sequence[str], recipe: str, mend: bool = False) -> Path:
    """The Python of an environment made by that recipe. Once it is there, this needs no network."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    # Written last, so an interrupted installation has none. It names the folder, since environments cannot move.
    stamp, wanted = folder / "ready", "{}\n{}\n".format(folder, recipe).encode("utf-8", "replace")

    def ready() -> bool:
        return stamp.exists() and stamp.read_bytes() == wanted and succeeds([str(python), "-S", "-c", ""])

    if mend or not ready():
        try:
            with open(str(folder) + ".lock", "wb") as lock:
                _wait_for_lock(lock.fileno())
                if mend or not ready():
                    _install(folder, python, pip_arguments, afresh=not _same_place(stamp, wanted, python))
                    stamp.write_bytes(wanted)
        except KeyboardInterrupt:
            sys.exit(130)
        except OSError as error:
            fail(
                "Cannot install in {} ({}): copy this folder to a place of your own.".format(ROOT, error.strerror),
                "Impossible d’installer dans {} ({}) : copie ce dossier chez toi.".format(ROOT, error.strerror),
            )
    return python


def _same_place(stamp: Path, wanted: bytes, python: Path) -> bool:
    """Whether a finished environment only needs updating, which keeps it usable if the network is away."""
    moved = not stamp.exists() or stamp.read_bytes().splitlines()[:1] != wanted.splitlines()[:1]
    return not moved and succeeds([str(python), "-m", "pip", "--version"])


def _wait_for_lock(descriptor: int) -> None:
    """Several copies may be started at once on a fresh clone; one installs, and the others wait for it."""
    if sys.platform == "win32":
        import msvcrt

        for _ in range(360):  # Each try waits ten seconds.
            try:
                return msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
            except OSError:
                continue
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX)


def _install(folder: Path, python: Path, pip_arguments: Sequence[str], afresh: bool) -> None:
    say(
        "Installing into {} (only this once; it needs the internet)...".format(folder.name),
        "Installation dans {} (une seule fois ; il faut internet)...".format(folder.name),
    )
    base_python = getattr(sys, "_base_executable", sys.executable)
    if afresh and not succeeds([base_python, "-m", "venv", "--clear", str(folder)]):
        shutil.rmtree(str(folder), ignore_errors=True)
        package = "python{}.{}-venv".format(*sys.version_info[:2])
        fail(
            "This Python cannot make environments: on Debian or Ubuntu, run: sudo apt install " + package,
            "Ce Python ne sait pas créer d’environnement : sur Debian ou Ubuntu, lance : sudo apt install " + package,
        )
    log = folder / "install.log"
    pip = [str(python), "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary", "--retries", "2"]
    with log.open("wb") as output:
        status = subprocess.call(
            [*pip, *pip_arguments], cwd=str(ROOT), stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    if status != 0:
        fail(
            "The installation failed: check the internet connection and try again (details in {}).".format(log),
            "L’installation a échoué : vérifie la connexion internet et réessaie (détails dans {}).".format(log),
        )


def with_programs_of(python: Path) -> Dict[str, str]:
    """This process's variables, with that environment's programs first on the PATH."""
    return dict(os.environ, PATH=os.pathsep.join([str(python.parent), os.environ.get("PATH", os.defpath)]))


def wait_for(command: Sequence[str], variables: Dict[str, str]) -> int:
    """Runs a child and waits: on Windows `exec` would hand the console back to the shell in mid-game."""
    child = subprocess.Popen(command, env=variables, preexec_fn=_dying_with_parent())

    def forward(number: int, frame: object) -> None:
        # A terminal sends Ctrl-C to the child too, and a second one would cut its clean-up short.
        if number != signal.SIGINT or not _in_foreground():
            child.send_signal(number)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), forward)
    status = child.wait()
    return status if status >= 0 else 128 - status


def _in_foreground() -> bool:
    if sys.platform == "win32":
        return True
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _dying_with_parent() -> "Callable[[], object] | None":
    """On Linux, killing the launcher outright kills the game too, instead of leaving it unseen in its seat."""
    if sys.platform != "linux":
        return None
    try:
        import ctypes
    except ImportError:
        return None
    prctl, set_parent_death_signal = ctypes.CDLL(None).prctl, 1
    return lambda: prctl(set_parent_death_signal, int(signal.SIGKILL))


def as_launched() -> str:
    """The words that started this script, such as "python3 scripts/play.py" or "py scripts\\play.py"."""
    python = Path(getattr(sys, "orig_argv", ["python3"])[0]).name
    if os.name == "nt":
        python = "py" if shutil.which("py") else "python"
    return '{} "{}"'.format(python, sys.argv[0]) if " " in sys.argv[0] else "{} {}".format(python, sys.argv[0])


def succeeds(command: Sequence[str]) -> bool:
    try:
        quiet = subprocess.DEVNULL
        return subprocess.call(command, stdin=quiet, stdout=quiet, stderr=quiet) == 0
    except OSError:
        return False


def say(english: str, french: str) -> None:
    """The catalogues are not installed yet, so these few sentences carry their own French."""
    import locale

    typed = " ".join(sys.argv).replace("--lang=", "--lang ").partition("--lang ")[2]
    variables = [os.environ.get(name, "") for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    system = locale.setlocale(locale.LC_CTYPE)
    tags = (tag[:2].lower() for tag in [typed, *variables, system])
    print(french if next((tag for tag in tags if tag in ("fr", "en")), "en") == "fr" else english, file=sys.stderr)


def fail(english: str, french: str) -> NoReturn:
    say(english, french)
    sys.exit(1)
