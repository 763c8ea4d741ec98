"""A copy of the project that can be measured: this one, or an earlier commit installed beside it."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from _environment import ROOT
from benchmarking.report import Run

# A baseline installs itself on its first run.
RUN_LIMIT_SECONDS = 900


@dataclass(frozen=True)
class Checkout:
    root: Path = ROOT
    python: str = sys.executable

    def load(self, *arguments: str) -> list[str]:
        """The command for one run of its node, under its own load."""
        return [self.python, "-m", "benchmarking.run", *arguments]

    def run(self, command: Sequence[str], extra_seconds: float = 0) -> Run:
        """The JSON line that the command prints last."""
        environment = {
            "GRPCIO_VERSION": metadata.version("grpcio"),  # For the bare server among the baselines.
            **os.environ,
            "PYTHONPATH": os.pathsep.join((str(self.root / "scripts"), str(self.root))),
            "GRPC_VERBOSITY": "NONE",
        }
        limit = RUN_LIMIT_SECONDS + extra_seconds
        done = subprocess.run(command, stdout=subprocess.PIPE, env=environment, timeout=limit)
        if done.returncode:
            sys.exit(f"This run failed: {' '.join(command)}")
        run: Run = json.loads(done.stdout.splitlines()[-1])
        return run


def install(commit: str, folder: Path) -> Checkout:
    """Exports the commit into an empty folder, and installs it with the versions of the libraries that run here."""
    archive, pins, python = folder / "source.tar", folder / "pins.txt", str(folder / ".venv" / "bin" / "python")
    libraries = (each for each in metadata.distributions() if each.name != "les-blondes")
    pins.write_text("".join(f"{each.name}=={each.version}\n" for each in libraries))
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    steps = (
        ["git", "-C", str(ROOT), "archive", "--output", str(archive), "--end-of-options", commit],
        ["tar", "-xf", str(archive), "-C", str(folder)],
        [sys.executable, "-m", "venv", str(folder / ".venv")],
        [*pip, "--constraint", str(pins), "--editable", str(folder)],
    )
    for step in steps:
        if subprocess.call(step, stdout=sys.stderr):
            sys.exit(f"{commit} could not be installed. This failed: {' '.join(step)}")
    return Checkout(folder, python)
