"""Installs the package outside the checkout, from its wheel and from its git URL, and plays matches with each.

It needs the internet and pseudo-terminals (Linux or macOS). The git URL gives the last commit, not the work tree.
"""

from _environment import ROOT, enter

enter("dev")

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

sys.path.insert(0, str(ROOT))

from tests.support.terminal import CTRL_C, ENTER, YOUR_TURN, Terminal

PACKAGES = ("proto/blondes", "node/blondes_node", "client/blondes_client")
PODIUMS = {"en": "the match!", "fr": "la partie !"}
HOST = "host --name Zoé --seats 3 --bots 2 --level master --rounds 1 --pace 0 --interface 127.0.0.1"


def output_of(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode != 0:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def build_wheel(folder: Path) -> Path:
    output_of(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    tracked = output_of("git", "-C", ROOT, "ls-files", "-z", *PACKAGES).strip("\0").split("\0")
    expected = {name.partition("/")[2] for name in tracked}
    expected.add(f"{wheel.name.partition('-py3-')[0]}.dist-info/licenses/LICENSE")
    if missing := sorted(expected - packed):
        sys.exit(f"The wheel lacks {missing}")
    return wheel


def install_and_play(source: str, folder: Path) -> None:
    output_of(sys.executable, "-m", "venv", folder)
    python, blondes = folder / "bin" / "python", folder / "bin" / "blondes"
    output_of(python, "-m", "pip", "install", "--only-binary", ":all:", source)
    print(f"{source}: {output_of(python, '-m', 'blondes', '--version').strip()}", flush=True)
    output_of(blondes, "completion", "bash")
    output_of(python, "-c", "import blondes_client.guests.ssh.server, blondes_client.kit.gather")
    for code, podium in PODIUMS.items():
        home = folder / f"home-{code}"
        with Terminal(*HOST.split(), "--lang", code, program=blondes, home=home, env={"PYTHONPATH": None}) as screen:
            screen.press_until(ENTER, *YOUR_TURN)
            screen.play_until(podium)
            screen.press(CTRL_C)
            if screen.wait() != 0:
                sys.exit(repr(screen))
        record = folder / f"{code}.json"
        record.write_text(output_of("env", f"BLONDES_HOME={home}", blondes, "export"), "utf-8")
        output_of("env", f"BLONDES_HOME={home}", blondes, "verify", record)
        print(f"  hosted and finished a match in {code}: {json.loads(record.read_bytes())['scores']}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["wheel", "git"])
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        if only != "git":
            install_and_play(str(build_wheel(Path(scratch, "dist"))), Path(scratch, "from-wheel"))
        if only != "wheel":
            install_and_play(f"git+{ROOT.as_uri()}", Path(scratch, "from-git"))


if __name__ == "__main__":
    main()
