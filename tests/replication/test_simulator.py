import asyncio
import itertools
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from blondes_node.replication import leader, timing
from blondes_node.storage.reader import JournalReader
from blondes_node.storage.writer import JournalWriter, open_for_writer
from blondes_node.table import stream
from tests.support.simulator.disk import Disk
from tests.support.simulator.inspector import Inspector
from tests.support.simulator.mischief import FAULTS
from tests.support.simulator.party import Party
from tests.support.simulator.planted import PLANTED
from tests.support.simulator.promises import Broken, Promise

SCRIPT = Path(__file__).parents[2] / "scripts" / "simulate.py"
SEEDS_A_TEST = 70
# The rarest planted fault shows in about one seed in a hundred.
CI_SEEDS = 6 * SEEDS_A_TEST
LOST = {Promise.DURABLE, Promise.AGREED}
# The promises that each planted fault breaks, and the first seed in which it does.
CATCHES = {
    "journals-compared-by-length-alone": ({Promise.ELECTED}, 18),
    "entry-sent-before-it-is-synced": ({Promise.STORED}, 1),
    "new-host-drops-its-tail": (LOST, 5),
    "final-quorum-one-too-small": (LOST, 3),
    "vote-quorum-one-too-small": ({Promise.ELECTED}, 4),
    "keeper-answers-before-it-has-synced": ({Promise.STORED}, 1),
    "keeper-withholds-its-share": ({Promise.ENDS}, 20),
    "player-is-shown-the-brunes-hand": ({Promise.SECRET}, 1),
    "vote-sent-without-being-stored": ({Promise.STORED}, 4),
    "keeper-finalises-more-than-it-matched": ({Promise.FINAL}, 139),
    "older-epoch-made-final-by-counting": ({Promise.FINAL}, 4),
    "lost-tail-goes-unnoticed": (LOST, 102),
    "host-resumes-on-what-it-forgot": (LOST, 102),
    "keeper-votes-on-what-it-forgot": ({Promise.ELECTED}, 55),
    "live-match-gives-way": ({Promise.KEPT}, 37),
    "successor-never-gives-way": ({Promise.ENDS}, 9),
    "player-follows-any-successor": ({Promise.KEPT}, 41),
    "majority-continues-without-its-round": ({Promise.KEPT}, 194),
    "latecomer-starts-from-nothing": ({Promise.COMPANY}, 71),
    "old-keeper-is-overlooked": ({Promise.COMPATIBLE}, 163),
    "resumed-match-does-not-wait": ({Promise.WAITS}, 75),
    "stall-waits-for-leavers": ({Promise.ENDS}, 11),
    "match-goes-on-without-those-who-stay": ({Promise.WAITS}, 3),
}


def outcome(seed):
    try:
        return Party(seed).play()
    except Broken as broken:
        return broken


@pytest.mark.parametrize("first", range(0, CI_SEEDS, SEEDS_A_TEST))
@pytest.mark.long
def test_no_promise_is_broken_whatever_the_faults(first):
    seen = Counter()
    for seed in range(first, first + SEEDS_A_TEST):
        if isinstance(met := outcome(seed), Broken):
            pytest.fail(f"Broken: {met}\npython3 scripts/simulate.py --first-seed {seed} --seeds 1 --trace")
        seen += met
    expected = {*FAULTS, "takeovers", "hand-overs", "continued matches", "rematches", "gone for good", "lost writes"}
    expected |= {"lost tails", "keepers who came back", "players who came back", "late results"}
    expected |= {"latecomers dealt in", "places dropped", "leavers' laptops taken away", "breaks", "orders"}
    assert expected | {"stranded entries", "slow readers cut off"} <= set(seen)


def test_a_keeper_cut_off_for_a_whole_match_gets_it_on_hearing_of_the_rematch():
    party = Party(440)
    party.play()
    assert party.referee.lacking() == []


def is_caught(fault, promises, likely_seed):
    """The likely seed only saves time: a change to the code may well move the catch to another."""
    with PLANTED[fault]():
        outcomes = map(outcome, itertools.chain([likely_seed], range(CI_SEEDS)))
        return any(isinstance(each, Broken) and each.promise in promises for each in outcomes)


@pytest.mark.parametrize("fault", PLANTED)
def test_a_planted_fault_is_caught_within_the_seeds_that_ci_runs(fault):
    assert is_caught(fault, *CATCHES[fault])


@pytest.mark.parametrize(
    ("fault", "likely_seed"),
    [
        ("journals-compared-by-length-alone", 116),
        ("entry-sent-before-it-is-synced", 192),
        ("vote-quorum-one-too-small", 4),
        ("keeper-answers-before-it-has-synced", 2),
        ("keeper-finalises-more-than-it-matched", 46),
    ],
)
def test_without_the_inspector_a_planted_fault_goes_on_to_lose_a_move(fault, likely_seed, monkeypatch):
    """The inspector stops these early, which would leave the referee's own checks untried."""
    for check in ("sending", "writing", "finalised"):
        monkeypatch.setattr(Inspector, check, lambda *arguments: None)
    assert is_caught(fault, LOST, likely_seed)


def test_a_seed_sets_the_products_limits_and_puts_them_back():
    def limits():
        return leader.ENTRIES_A_MESSAGE, timing.TIMEOUT_SECONDS, leader.FAREWELL_SECONDS, stream.MAX_QUEUED_MESSAGES

    shipped, met = limits(), set()
    for seed in range(0, 70, 7):
        Party(seed, lambda line: met.add(limits())).play()

    assert limits() == shipped
    assert all(len(set(values)) > 1 for values in zip(*met, strict=True))
    assert min(met)[0] == 1


def test_a_failing_seed_is_named_and_replays_line_for_line_by_one_command(processes):
    plant = ("--plant", "final-quorum-one-too-small")
    failed = processes.spawn(sys.executable, SCRIPT, "--first-seed", 0, "--seeds", 20, *plant)
    assert failed.wait() == 1
    verdict, advice = failed.stdout.splitlines()
    replays = [
        processes.spawn(sys.executable, SCRIPT, *advice.partition("simulate.py")[2].split(), env={"PYTHONHASHSEED": n})
        for n in (1, 2)
    ]
    assert [replay.wait() for replay in replays] == [1, 1]
    assert replays[0].stdout == replays[1].stdout
    assert verdict in replays[0].stdout.splitlines()[10:]


def test_a_seed_with_takeovers_runs_the_same_every_time():
    def trace(seed):
        lines = []
        Party(seed, lines.append).play()
        return lines

    seed = next(seed for seed in range(CI_SEEDS) if outcome(seed)["takeovers"])
    assert trace(seed) == trace(seed) != trace(seed + 7)


async def write_for_real(path, writes):
    writer = JournalWriter(open_for_writer(path), path, on_trouble=pytest.fail)
    for write in writes:
        writer.write(write, lambda: None)
    await writer.close()


def test_the_simulated_disk_stores_what_the_real_one_does(tmp_path, monkeypatch):
    writes, store = {}, Disk.store
    monkeypatch.setattr(
        Disk, "store", lambda disk, write: (writes.setdefault(disk, []).append(write), store(disk, write))
    )
    kinds = {"drop_tail": None, "discard": None}
    for seed in range(CI_SEEDS):
        outcome(seed)
        sound = {disk: made for disk, made in writes.items() if made == disk.writes}
        for kind in kinds:
            kinds[kind] = next((disk for disk, made in sound.items() if any(getattr(w, kind) for w in made)), None)
        if all(kinds.values()):
            break

    for kind, disk in kinds.items():
        asyncio.run(write_for_real(tmp_path / kind, writes[disk]))
        with closing(JournalReader(tmp_path / kind)) as reader:
            for match_id in {write.match_id for write in writes[disk]}:
                assert reader.load(match_id) == disk.load(match_id)
            for opening in disk.started():
                assert reader.latest(opening.table_id) == disk.latest(opening.table_id)
