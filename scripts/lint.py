"""Every check that reads the code without running it. Exits 1 if any of them fails."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from _environment import ROOT, enter, with_programs_of

# The protocol as last released. Whatever worked against it must keep working.
BASELINE = "proto/baseline.binpb"
CHECKS = [
    ["ruff", "check", "."],
    ["ruff", "format", "--check", "."],
    *(
        ["mypy", "--strict", "--platform", system, "--cache-dir", f".mypy_cache/{system}"]
        for system in ("linux", "win32", "darwin")
    ),
    ["lint-imports"],
    ["buf", "lint", "proto"],
    ["buf", "breaking", "proto", "--against", BASELINE],
    [sys.executable, "scripts/generate.py", "--check"],
]
PAGE = "client/page"
# The build comes first, since it generates code that tsc reads.
PAGE_CHECKS = [
    [sys.executable, "scripts/page.py", "--check"],
    [shutil.which("npm") or "npm", "run", "--silent", "--prefix", PAGE, "lint"],
]


def page_checks() -> list[list[str]]:
    if os.environ.get("CI") or (shutil.which("node") and (ROOT / PAGE / "node_modules").is_dir()):
        return PAGE_CHECKS
    print(f"Skipping the TypeScript: it needs Node, and `npm ci` in {PAGE}.")
    return []


def passes(command: list[str]) -> bool:
    print("$", *command, flush=True)
    return subprocess.call(command, cwd=ROOT, env=with_programs_of(Path(sys.executable))) == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--new-baseline", action="store_true", help=f"rewrite {BASELINE} for a release, and stop")
    if parser.parse_args().new_baseline:
        return 0 if passes(["buf", "build", "proto", "--exclude-source-info", "--output", BASELINE]) else 1
    failed = [command for command in CHECKS + page_checks() if not passes(command)]
    for command in failed:
        print("Failed:", *command, file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    enter("dev")
    sys.exit(main())
