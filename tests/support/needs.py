"""What a test needs beyond Python. Where it is missing the test is skipped, except in CI, where it fails."""

import os
import shutil
import sys

import pytest


def need(*programs, root=False, linux=False, posix=False, that=True, reason=""):
    """`need("ip", "nft", root=True)`, or `need(that=folder.exists(), reason="npm ci in client/typescript")`."""
    missing = [f"the program {program}" for program in programs if shutil.which(program) is None]
    if (linux or root) and sys.platform != "linux":
        missing.append("Linux")
    elif root and os.geteuid() != 0:
        missing.append("root")
    if posix and os.name != "posix":
        missing.append("a POSIX system")
    if not that:
        missing.append(reason)
    if missing:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("needs " + ", ".join(missing))
