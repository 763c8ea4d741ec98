"""Les blondes: run this file with Python to install the game from this kit and start it. No internet is needed.

Les blondes : lance ce fichier avec Python pour installer le jeu depuis ce kit et y jouer, sans internet.

This file stands alone, as a kit's play.py or a download's __main__.py. It keeps to syntax that Python 3.6 reads,
so that an old Python is told so. It unpacks the wheels itself, since Debian's Python has neither pip nor venv,
and it never writes beside itself, since a USB stick may be read-only.
"""

import hashlib
import importlib
import io
import json
import locale
import os
import platform
import shutil
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path
from typing import Dict, List, NoReturn

MANIFEST = "kit.json"


def system_here() -> str:
    """What this Python was built for, which under emulation is not what the machine is."""
    if sys.platform == "win32":
        return "windows" if sysconfig.get_platform() == "win-amd64" else sysconfig.get_platform()
    machine = platform.machine() if sys.maxsize > 2**32 else "32-bit"
    if sys.platform == "darwin":
        return "macos" if machine == "arm64" else "macos-intel"
    family = sys.platform if platform.libc_ver()[0] == "glibc" else sys.platform + "-other"
    return family + {"x86_64": "", "aarch64": "-arm"}.get(machine, "-" + machine)


def python_here() -> str:
    threads = "t" if sysconfig.get_config_var("Py_GIL_DISABLED") else ""
    name = "" if sys.implementation.name == "cpython" else sys.implementation.name + " "
    return "{}{}.{}{}".format(name, sys.version_info[0], sys.version_info[1], threads)


def read(kit: Path, name: str) -> bytes:
    if kit.is_dir():
        return (kit / name).read_bytes()
    with zipfile.ZipFile(str(kit)) as download:
        return download.read(name)


def wheels_for_here(kit: Path) -> Dict[str, str]:
    """The SHA-256 of each wheel that this system and this Python need."""
    manifest = json.loads(read(kit, MANIFEST).decode("utf-8"))
    pythons: Dict[str, List[str]] = manifest["systems"].get(system_here(), {})
    if not pythons:
        facts = (system_here(), ", ".join(manifest["systems"]))
        fail(
            "This kit has nothing for this system ({}), only for {}: ask your friend for her ssh line.".format(*facts),
            "Ce kit n’a rien pour ce système ({}), seulement pour {} : demande la ligne ssh.".format(*facts),
        )
    if python_here() not in pythons:
        facts = (", ".join(pythons), python_here())
        fail(
            "This kit needs one of Python {}, and this is {}: use one, or your friend's ssh line.".format(*facts),
            "Ce kit demande Python {}, et celui-ci est le {} : prends-en un autre, ou demande la ligne ssh.".format(
                *facts
            ),
        )
    return {name: manifest["wheels"][name] for name in pythons[python_here()]}


def cache_folder() -> Path:
    if os.environ.get("BLONDES_HOME"):
        return Path(os.environ["BLONDES_HOME"]).expanduser().absolute() / "kits"
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home()) / "blondes" / "kits"
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Caches" / "blondes" / "kits"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "blondes" / "kits"


def install(kit: Path, wheels: Dict[str, str]) -> Path:
    """Unpacks aside and then renames, so the folder is either whole or absent."""
    folder = cache_folder() / hashlib.sha256(json.dumps(wheels, sort_keys=True).encode()).hexdigest()[:12]
    if folder.is_dir():
        return folder
    say("Installing Les blondes (only this once)...", "Installation des Blondes (une seule fois)...")
    folder.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.parent.mkdir(exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=str(folder.parent)))
    try:
        for name, digest in wheels.items():
            data = read(kit, "wheels/" + name)
            if hashlib.sha256(data).hexdigest() != digest:
                raise ValueError(name)
            unpack(zipfile.ZipFile(io.BytesIO(data)), draft)
        draft.rename(folder)
    except OSError:
        if not folder.is_dir():  # Otherwise another copy finished first.
            raise
    finally:
        shutil.rmtree(str(draft), ignore_errors=True)
    return folder


def unpack(wheel: zipfile.ZipFile, folder: Path) -> None:
    for member in wheel.infolist():
        top, _, rest = member.filename.partition("/")
        if top.endswith(".data"):
            scheme, _, member.filename = rest.partition("/")
            if scheme not in ("purelib", "platlib") or not member.filename:
                continue
        wheel.extract(member, str(folder))


def use_only(folder: Path) -> None:
    """Keeps this Python's own packages out of the game's way, in this process and in its children."""
    sys.path[:] = [str(folder)] + [path for path in sys.path[1:] if not path.endswith("-packages")]
    os.environ["PYTHONPATH"] = str(folder)
    sys.modules.pop("google", None)  # An old protobuf puts it there as Python starts.
    importlib.invalidate_caches()


def say(english: str, french: str) -> None:
    typed = " ".join(sys.argv).replace("--lang=", "--lang ").partition("--lang ")[2]
    variables = [os.environ.get(name, "") for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    tags = (tag[:2].lower() for tag in [typed, *variables, locale.setlocale(locale.LC_CTYPE)])
    print(french if next((tag for tag in tags if tag in ("fr", "en")), "en") == "fr" else english, file=sys.stderr)


def fail(english: str, french: str) -> NoReturn:
    say(english, french)
    sys.exit(1)


def main() -> int:
    kit = Path(__file__).absolute().parent
    try:
        folder = install(kit, wheels_for_here(kit))
    except (FileNotFoundError, KeyError, ValueError, zipfile.BadZipFile) as error:
        fail(
            "This kit is damaged or incomplete ({}): copy or download it again.".format(error),
            "Ce kit est abîmé ou incomplet ({}) : copie-le ou télécharge-le de nouveau.".format(error),
        )
    except OSError as error:
        fail(
            "Cannot install in {}: {}.".format(cache_folder(), error.strerror),
            "Impossible d’installer dans {} : {}.".format(cache_folder(), error.strerror),
        )
    except KeyboardInterrupt:
        return 130
    script = '"{}"'.format(sys.argv[0]) if " " in sys.argv[0] else sys.argv[0]
    os.environ["BLONDES_COMMAND"] = "{} {}".format("py" if os.name == "nt" else Path(sys.executable).name, script)
    os.environ["BLONDES_KIT"] = str(kit)  # So that whoever got the game can pass it on.
    use_only(folder)
    return int(importlib.import_module("blondes_client.cli").main())


if __name__ == "__main__":
    sys.exit(main())
