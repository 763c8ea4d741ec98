import ast
import json

import pytest

from blondes_client.kit.contents import Kit, launcher_source
from blondes_client.kit.targets import SYSTEMS, Target
from tests.support.kits import BARE_PYTHON, HERE, small_kit
from tests.support.needs import need

ELSEWHERE = Target("windows" if HERE.system != "windows" else "linux", HERE.python)


@pytest.fixture
def kit(tmp_path):
    need(that=HERE.system in SYSTEMS, reason="a system that kits serve")
    return small_kit(tmp_path / "clé usb", [ELSEWHERE, HERE])


def test_a_bare_python_installs_once_from_a_read_only_stick_and_starts_the_game(kit, processes):
    need("unshare", "mount", root=True)
    # Root writes through permissions, so the stick is a read-only mount.
    read_only = ("unshare", "--mount", "--net", "sh", "-c", 'mount -o bind,ro "$0" "$0" && exec "$@"', kit)

    for said in ("Installing Les blondes (only this once)...\n", ""):
        process = processes.spawn(*read_only, *BARE_PYTHON, kit / "play.py", "join", "Chez Cléo")
        assert (process.wait(), process.stderr) == (7, said)
        assert process.stdout.endswith(f"play.py\" ['join', 'Chez Cléo'] {HERE.system}\n")


def test_a_download_holds_one_systems_part_runs_as_it_is_and_can_be_shared_again(kit, tmp_path, processes):
    family, download = SYSTEMS[HERE.system].family, tmp_path / "blondes.pyz"
    with download.open("wb") as file:
        Kit.open(kit).write_download(family, file)

    process = processes.spawn(*BARE_PYTHON, download)

    assert (process.wait(), process.stdout.split()[-1]) == (7, HERE.system)
    assert Kit.open(download).families == [family]
    assert len(Kit.open(download).digests) == 2


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(path.read_bytes()[:-9]), lambda path: path.unlink()])
def test_a_damaged_kit_is_named_and_leaves_nothing_half_installed(kit, home, processes, damage):
    name = Kit.open(kit).wheels_of(HERE)[-1]
    damage(kit / "wheels" / name)

    process = processes.spawn(*BARE_PYTHON, kit / "play.py", "--lang", "fr")

    assert process.wait() == 1
    assert process.stderr.splitlines()[-1].startswith("Ce kit est abîmé")
    assert name in process.stderr
    assert list((home / "kits").iterdir()) == []


@pytest.mark.parametrize(
    ("target", "sentence"),
    [(ELSEWHERE, "This kit has nothing for this system"), (Target(HERE.system, "3.99"), "one of Python 3.99")],
)
def test_a_kit_for_another_machine_says_what_it_is_for(tmp_path, processes, target, sentence):
    process = processes.spawn(*BARE_PYTHON, small_kit(tmp_path / "kit", [target]) / "play.py")

    assert process.wait() == 1
    assert sentence in process.stderr
    assert len(process.stderr.splitlines()) == 1


def test_an_old_python_can_read_the_launcher():
    assert ast.parse(launcher_source(), feature_version=(3, 6)).body


def test_a_list_of_wheels_cannot_point_outside_its_kit(kit):
    manifest = json.loads((kit / "kit.json").read_text())
    manifest["systems"][HERE.system][HERE.python].append("../private.whl")
    manifest["wheels"]["../private.whl"] = ""
    (kit / "private.whl").touch()
    (kit / "kit.json").write_text(json.dumps(manifest))

    assert Kit.open(kit) is None
