"""Everything that only reads works on a disk that is really full: a small tmpfs, in a mount namespace."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from blondes_node.match.record import verify
from blondes_node.match.record_file import read_record
from tests.support.journals import store_matches
from tests.support.needs import need

LOOPBACK = ("--interface", "127.0.0.1")
HOST = ("host", "--dedicated", "--json", "--port", "0", "--seats", "3", "--bots", "2", "--rounds", "1", "--pace", "0")


class Disk:
    def __init__(self, processes, mount, pid):
        self._processes, self._mount = processes, mount
        self._prefix = ("nsenter", f"--mount=/proc/{pid}/ns/mnt")
        self.home = Path(f"/proc/{pid}/root{mount}")
        """As seen from outside."""

    def start(self, *arguments):
        return self._processes.start(*arguments, prefix=self._prefix, home=self._mount, env={"TMPDIR": self._mount})

    def output(self, *arguments):
        process = self.start(*arguments)
        assert (process.wait(), process.stderr) == (0, ""), process
        return process.stdout

    def fill(self, inodes=False):
        with pytest.raises(OSError, match="No space"), (self.home / "filler").open("ab", buffering=0) as file:
            for _ in range(2000):
                file.write(bytes(4096))
        with suppress(OSError):
            for number in range(100 if inodes else 0):
                (self.home / f"filler-{number}").touch()

    def play_a_match(self, tmp_path):
        host = self.start(*HOST, *LOOPBACK)
        assert self._processes.run("bot", host.next_json()["invite"], *LOOPBACK, home=tmp_path / "bot").returncode == 0
        return host, host.next_json()["match"]


@pytest.fixture
def disk(processes, tmp_path):
    need("unshare", "nsenter", "mount", root=True)
    (mount := tmp_path / "a disk?").mkdir()
    script = 'mount -t tmpfs -o size=4m,nr_inodes=64 tmpfs "$0" && echo && exec cat'
    command = ("unshare", "--mount", "--propagation", "private", "sh", "-c", script, mount)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        yield Disk(processes, mount, holder.pid)


def put_matches(disk, tmp_path, numbers):
    store_matches(tmp_path / "slots" / "player-1", numbers)
    shutil.copytree(tmp_path / "slots", disk.home / "slots")


@pytest.mark.parametrize("inodes", [False, True], ids=["no block left", "no inode either"])
def test_a_journal_that_was_closed_cleanly_exports(disk, tmp_path, inodes):
    put_matches(disk, tmp_path, [1, 2])
    (disk.home / "slots" / "bot-1").mkdir()
    (disk.home / "slots" / "bot-1" / "journal.sqlite").touch()  # As a game started on the full disk leaves it.
    disk.fill(inodes)

    verify(read_record(disk.output("export").encode()), require_proofs=True)


@pytest.mark.long
@pytest.mark.parametrize("node", ["running", "killed", "killed, and its index lost", "stopped"])
def test_every_command_that_only_reads_works(disk, tmp_path, node):
    host, match_id = disk.play_a_match(tmp_path)
    if node == "stopped":
        host.popen.terminate()
        host.wait()
    elif node != "running":
        host.kill()
    slot = disk.home / "slots" / "dedicated-1"
    assert (slot / "journal.sqlite-wal").exists() == (node != "stopped")
    if "index" in node:
        (slot / "journal.sqlite-shm").unlink()
    disk.fill()

    (tmp_path / "match.json").write_text(disk.output("export"), "utf-8")
    assert "No fault found in 1 round" in disk.output("verify", tmp_path / "match.json")
    assert match_id[:8] in disk.output("history")
    assert "The cards are dealt" in disk.output("replay")
    assert "Kept" in disk.output("prune", "--keep", "0")
    if node == "stopped":
        for command in (("rules",), ("--help",), ("tables", "--wait", "0", *LOOPBACK), ("doctor", *LOOPBACK)):
            assert disk.output(*command)


@pytest.mark.long
def test_pruning_on_a_full_disk_loses_nothing_and_makes_room_once_it_has_a_little(disk, tmp_path):
    put_matches(disk, tmp_path, range(1, 601))
    disk.output("prune")
    (disk.home / "little").write_bytes(bytes(200_000))
    disk.fill()

    refused = disk.start("prune", "--keep", "5", "--yes")
    assert refused.wait() == 1 and "too full to shrink" in refused.stderr
    assert disk.output("history", "--json").count("\n") == 600

    (disk.home / "little").unlink()
    assert "Removed 595 matches" in disk.output("prune", "--keep", "5", "--yes")
    assert shutil.disk_usage(disk.home).free > 800_000
