"""Generates the Python code of proto/blondes/v1/*.proto. With --check, only says whether it is fresh."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from _environment import ROOT, prepare, require_python, with_programs_of

# Generated code refuses runtimes older than its generator, so an old one is pinned, in an environment of its own.
GENERATORS = ["grpcio-tools==1.71.0", "mypy-protobuf==3.6.0"]
PROTO = ROOT / "proto"


def generated_in(folder: Path) -> dict[Path, str]:
    files = (path for path in folder.rglob("*_pb2*.py*") if path.suffix in (".py", ".pyi"))
    return {path.relative_to(folder): path.read_text("utf-8") for path in files}


def generate() -> dict[Path, str]:
    python = prepare(ROOT / ".venv-generate", GENERATORS, recipe=repr(GENERATORS))
    sources = sorted(path.relative_to(PROTO).as_posix() for path in (PROTO / "blondes").rglob("*.proto"))
    with tempfile.TemporaryDirectory() as out:
        outputs = [f"--python_out={out}", f"--grpc_python_out={out}"]
        stubs = [f"--mypy_out=quiet:{out}", f"--mypy_grpc_out=quiet:{out}"]
        protoc = [str(python), "-m", "grpc_tools.protoc", "-I.", *outputs, *stubs, *sources]
        if subprocess.call(protoc, cwd=PROTO, env=with_programs_of(python)) != 0:
            sys.exit(1)
        return generated_in(Path(out))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and exit 1 if a file is stale")
    check = parser.parse_args().check
    fresh, committed = generate(), generated_in(PROTO)
    stale = sorted(name for name in fresh.keys() | committed.keys() if fresh.get(name) != committed.get(name))
    for name in stale:
        if check:
            print(f"proto/{name.as_posix()} is stale: run scripts/generate.py", file=sys.stderr)
        elif name in fresh:
            (PROTO / name).write_text(fresh[name], "utf-8", newline="\n")
        else:
            (PROTO / name).unlink()
    return 1 if check and stale else 0


if __name__ == "__main__":
    require_python()
    sys.exit(main())
