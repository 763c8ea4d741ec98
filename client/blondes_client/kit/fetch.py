"""Fetching what a wheel needs on another system, with pip."""

import logging
import re
import subprocess
import sys
import zipfile
from email.parser import BytesHeaderParser
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from blondes_client.kit.targets import SYSTEMS, Target
from blondes_client.locale import _

# Each pass adds the requirements that only the target has; real chains of those are one or two long.
MAX_PASSES = 5
# Enough for 40 MB on a poor hotel link.
PIP_SECONDS = 1200

_logger = logging.getLogger(__name__)


class NotFetched(Exception):
    def __init__(self, package: str | None, offline: bool = False) -> None:
        self.package = package
        self.offline = offline

    def reason(self) -> str:
        if self.offline:
            return _("the connection failed")
        if self.package:
            return _("{package} is not published for it").format(package=self.package)
        return _("pip failed")


def pip_command() -> list[str] | None:
    """An environment made by pipx or uv has no pip, but Python usually carries one as a wheel."""
    if find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    ensurepip = find_spec("ensurepip")
    bundled = Path(ensurepip.origin).parent.glob("_bundled/pip-*.whl") if ensurepip and ensurepip.origin else ()
    return next(([sys.executable, str(wheel / "pip")] for wheel in bundled), None)


def fetch(pip: list[str], wheel: Path, target: Target, scratch: Path) -> list[Path]:
    """Every wheel that `wheel` needs on the target, downloaded under `scratch`.

    pip judges environment markers by this machine whatever `--platform` says. So they are judged here, and pip is
    asked again, with no markers, for whatever it left out.
    """
    asked = _requirements(wheel, target, set())
    for number in range(MAX_PASSES):
        folder = scratch / str(number)
        _download(pip, asked, target, folder)
        needed, unmet = _walk(wheel, target, list(folder.glob("*.whl")))
        if not unmet:
            return needed
        asked += unmet
    raise NotFetched(asked[-1].name)


def _requirements(wheel: Path, target: Target, extras: set[str]) -> list[Requirement]:
    with zipfile.ZipFile(wheel) as archive:
        name = next(name for name in archive.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", name))
        lines = BytesHeaderParser().parsebytes(archive.read(name)).get_all("Requires-Dist", [])
    applying = []
    for requirement in map(Requirement, lines):
        marker, requirement.marker = requirement.marker, None
        if marker is None or any(marker.evaluate(target.markers() | {"extra": extra}) for extra in {"", *extras}):
            applying.append(requirement)
    return applying


def _walk(wheel: Path, target: Target, downloaded: list[Path]) -> tuple[list[Path], list[Requirement]]:
    """The downloads that the target needs, and its requirements that none of them meets."""
    by_name = {parse_wheel_filename(path.name)[0]: path for path in downloaded}
    needed, unmet, seen = set(), [], set()
    waiting = _requirements(wheel, target, set())
    while waiting:
        requirement = waiting.pop()
        if str(requirement) in seen:
            continue
        seen.add(str(requirement))
        path = by_name.get(canonicalize_name(requirement.name))
        if path and requirement.specifier.contains(parse_wheel_filename(path.name)[1], prereleases=True):
            needed.add(path)
            waiting += _requirements(path, target, requirement.extras)
        else:
            unmet.append(requirement)
    return sorted(needed), unmet


def _download(pip: list[str], requirements: list[Requirement], target: Target, folder: Path) -> None:
    if not requirements:
        return
    command = [
        *(*pip, "download", "--dest", str(folder), "--only-binary", ":all:", "--retries", "2"),
        *("--disable-pip-version-check", "--no-input", "--progress-bar", "off"),
        *("--implementation", "cp", "--python-version", target.python, "--abi", f"cp{target.python.replace('.', '')}"),
        *(f"--platform={tag}" for tag in SYSTEMS[target.system].platforms),
        *map(str, requirements),
    ]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=PIP_SECONDS)
    except subprocess.TimeoutExpired:
        raise NotFetched(None, offline=True) from None
    if done.returncode != 0:
        complaint = done.stderr.decode(errors="replace")
        _logger.warning("pip failed for %s:\n%s", target, complaint)
        missing = re.search(r"(?:No matching distribution found for|Cannot install) ([\w.-]+)", complaint)
        raise NotFetched(missing[1] if missing else None, offline="connection broken" in complaint)
