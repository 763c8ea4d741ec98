"""What one run of a command costs in processor time and in memory. Linux only."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support.processes import BLONDES, DEADLINE_SECONDS

# A child's peak memory starts from its parent's, so a small process stands between this one and the command.
_METER = f"""
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, timeout={DEADLINE_SECONDS})
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    seconds: float
    mib: float
    complaint: str


def cost_of(home: Path, *arguments: str) -> Cost:
    variables = {**os.environ, "BLONDES_HOME": str(home), "LANGUAGE": "en"}
    command = (sys.executable, "-c", _METER, BLONDES, *arguments)
    done = subprocess.run(command, env=variables, cwd=home, capture_output=True, text=True, check=True)
    seconds, mib = map(float, done.stdout.split())
    return Cost(seconds, mib, done.stderr)
