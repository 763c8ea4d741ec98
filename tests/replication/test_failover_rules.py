"""One test for each rule in docs/failover.md, in that page's order. The simulator looks for what these leave out."""

import pytest

from blondes.v1 import game_pb2, journal_pb2, table_pb2
from blondes.v1.journal_pb2 import Entry
from blondes.v1.keeper_pb2 import Append, Ballot, Vote
from blondes_node import rules
from blondes_node.deal.shares import join_shares
from blondes_node.replication import leader
from blondes_node.replication.timing import HEARTBEAT_SECONDS, HEIR_SECONDS
from blondes_node.table.roster import hash_token
from blondes_node.table.stream import Stream
from tests.support.simulator.bench import PLAYERS, SECRET, TABLE, Bench

# The journal of a new Bench.
DEALT = 2
AS_NEW = Ballot(last_epoch=1, length=DEALT)


def match_of(keepers, **options):
    bench = Bench(keepers, **options)
    return bench, *bench.machines


def play(bench, host, *keepers):
    entry = host.propose()
    bench.settle(host, *keepers)
    return entry


def heartbeat(bench, host, *keepers):
    bench.now += HEARTBEAT_SECONDS + 0.01
    host.keeper.tick()
    bench.settle(host, *keepers)


def end_match(bench, host, *keepers):
    host.replica.propose(Entry(abandon=journal_pb2.Abandon()))
    bench.settle(host, *keepers)


def seat_players(host):
    """The table, a player who owes cards in the tribute, her answer, and every player's stream."""
    table, match, streams = host.keeper.tables[TABLE], host.replica.match, []
    for name in PLAYERS:
        streams.append(Stream(lambda: None))
        table.attach(table.join(name, hash_token(name), False, (), None), streams[-1])
    for stream in streams:
        stream.queue.clear()
    player_id, decision_id = next(iter(match.awaited().items()))
    seat = match.seating.index(player_id)
    action = table_pb2.Action(decision_id=decision_id)
    action.give_back.cards.extend(match.round.hands[seat][: rules.owed(match.round, seat)])
    return table, table.roster.viewers[player_id], action, streams


@pytest.fixture
def one_entry_a_message(monkeypatch):
    monkeypatch.setattr(leader, "ENTRIES_A_MESSAGE", 1)


# What is promised.


def test_a_move_is_acknowledged_and_shown_only_once_it_is_final():
    bench, ada, bea, _ = match_of(3, with_table=True)
    table, player, action, streams = seat_players(ada)
    outcomes = []

    table.act(player, action, outcomes.append)
    ada.sync()
    ada.deliver(bea)
    assert (outcomes, [len(stream.queue) for stream in streams]) == ([], [0, 0, 0])

    bench.settle(ada, bea)
    assert (outcomes, [len(stream.queue) for stream in streams]) == ([None], [1, 1, 1])


def test_a_final_move_outlives_a_power_cut_for_all_and_the_loss_of_its_host():
    bench, ada, bea, cleo = match_of(3)
    move = play(bench, ada, bea)
    assert ada.log.final == 3
    bea.restart()
    cleo.restart()

    assert not bench.stand(cleo, bea)
    assert bench.stand(bea, cleo)
    bench.settle(bea, cleo)

    assert [each.log.entries[: each.log.final][2] for each in (bea, cleo)] == [move, move]


def test_a_keeper_makes_final_no_more_than_it_has_matched_with_the_host():
    _, ada, bea, _ = match_of(3)
    ada.propose()
    ada.sync()

    # Bea's third entry, which is final, is her takeover. Ada's is another, and this message stops short of it.
    ada.hear(bea, 2, append=Append(previous_length=DEALT, previous_epoch=1, final_length=3))

    assert (len(ada.log), ada.log.final) == (3, DEALT)


def test_a_keeper_makes_final_no_more_than_the_host_has():
    _, ada, bea, _ = match_of(3)
    ada.propose()
    ada.sync()

    ada.deliver(bea)

    assert (len(bea.log), bea.log.final) == (3, DEALT)


def test_a_majority_finds_a_host_and_goes_on_by_itself():
    bench, _, _, *left = match_of(5)

    for _ in range(30):
        bench.now += 0.1
        for keeper in left:
            keeper.keeper.tick()
        bench.settle(*left)

    (host,) = [keeper for keeper in left if keeper.replica.serving]
    move = play(bench, host, *(keeper for keeper in left if keeper is not host))
    assert host.log.entries[host.log.final - 1] == move


def test_a_keeper_that_has_not_hosted_cannot_read_the_hands():
    bench, ada, bea, cleo = match_of(3)
    assert bench.stand(bea, cleo)
    bench.settle(bea, cleo)

    assert bea.replica.match.round.hands == ada.replica.match.round.hands
    assert cleo.replica.match.in_round and cleo.replica.match.round is None
    assert not any(SECRET in stored for stored in (cleo.saved.secret, *cleo.saved.entries))


# The quorums.


@pytest.mark.parametrize(("keepers", "disks"), [(1, 1), (2, 1), (3, 2), (4, 2), (5, 3), (6, 3), (7, 4)])
def test_a_move_is_final_on_half_the_disks_rounded_up(keepers, disks):
    _, host, *guests = match_of(keepers)
    host.propose()
    final = [host.replica.settled]
    host.sync()
    final.append(host.replica.settled)
    host.deliver(*guests)
    for guest in guests:
        guest.sync()
        guest.deliver(host)
        final.append(host.replica.settled)

    assert final.index(True) == disks


@pytest.mark.parametrize(("keepers", "votes"), [(2, 2), (3, 2), (4, 3), (5, 3), (6, 4), (7, 4)])
def test_a_new_host_needs_the_votes_of_a_majority(keepers, votes):
    _, host, candidate, *others = match_of(keepers)
    candidate.hear(host, 1, append=Append(previous_length=DEALT, previous_epoch=1, hand_over=True))
    hosting = {1: candidate.replica.hosting}
    for count, voter in enumerate((host, *others), 2):
        for _repeated in range(2):
            candidate.hear(voter, 2, vote=Vote())
        hosting[count] = candidate.replica.hosting

    assert min(count for count in hosting if hosting[count]) == votes


@pytest.mark.parametrize(("keepers", "losses"), [(2, 0), (3, 1), (4, 1), (5, 2), (6, 2), (7, 3)])
def test_a_match_survives_the_loss_of_a_minority_with_the_host_among_them(keepers, losses):
    def survives(lost):
        bench = Bench(keepers)
        left = bench.machines[lost:]
        bench.stand(*left)
        bench.settle(*left)
        return left[0].replica.serving

    assert [survives(lost) for lost in range(1, keepers)] == [lost <= losses for lost in range(1, keepers)]


@pytest.mark.parametrize(("keepers", "spare"), [(2, 1), (3, 1), (4, 2), (5, 2), (6, 3), (7, 3)])
def test_a_host_stalls_only_when_it_loses_more_guests_than_it_can_spare(keepers, spare):
    def stalls(lost):
        bench, host, *guests = match_of(keepers)
        for _ in range(6):
            heartbeat(bench, host, *guests[lost:])
        return host.replica.stalled

    assert [stalls(lost) for lost in range(keepers)] == [lost > spare for lost in range(keepers)]


def test_a_stalled_host_knows_who_is_missing_and_resumes_when_they_return():
    bench, ada, bea, cleo, *_ = match_of(5)
    ada.propose()
    for _ in range(6):
        heartbeat(bench, ada, bea)
    assert (ada.replica.stalled, ada.replica.in_reach, ada.replica.settled) == (True, {ada.pin, bea.pin}, False)

    for _ in range(2):
        heartbeat(bench, ada, bea, cleo)

    assert (ada.replica.stalled, ada.replica.settled, ada.replica.epoch) == (False, True, 1)


def test_a_keeper_that_lost_its_file_keeps_the_match_no_more():
    _, ada, bea, _ = match_of(3)
    bea.disk.matches.clear()
    bea.keeper.replicas.clear()

    bea.hear(ada, 1, append=Append(entries=ada.log.entries))

    assert (bea.keeper.replicas, bea.unsynced, bea.outbox) == ({}, [], [])


# A move.


def test_the_host_syncs_an_entry_before_it_sends_it():
    bench, ada, *_ = match_of(3)
    move = ada.propose()
    bench.now += HEARTBEAT_SECONDS + 0.01
    ada.keeper.tick()
    assert [list(append.entries) for append in ada.sent("append")] == [[], []]

    ada.sync()

    assert [list(append.entries) for append in ada.sent("append")[2:]] == [[move], [move]]


def test_a_keeper_syncs_an_entry_before_it_acknowledges_it():
    _, ada, bea, _ = match_of(3)
    move = ada.propose()
    ada.sync()
    ada.deliver(bea)
    assert bea.outbox == []

    bea.sync()

    assert [(ack.accepted, ack.length) for ack in bea.sent("ack")] == [(True, 3)]
    assert bea.saved.entries[2] == move


def test_one_entry_is_in_flight_at_a_time():
    bench, ada, bea, _ = match_of(3, with_table=True)
    table, player, action, _ = seat_players(ada)

    table.act(player, action, lambda refusal: None)
    table.act(table.roster.viewers["Ada"], table_pb2.Action(pause=table_pb2.Pause(paused=True)), lambda refusal: None)
    bench.settle(ada, bea, until=lambda: len(bea.log) > DEALT)
    assert (len(ada.log), ada.log.final) == (3, DEALT)

    bench.settle(ada, bea)
    assert (len(ada.log), ada.log.final) == (4, 4)


# Losing the host.


def test_a_keeper_loses_the_host_after_a_second_and_a_half_without_a_heartbeat():
    bench, ada, bea, _ = match_of(3)
    heartbeat(bench, ada, bea)

    bench.now += 1.49
    assert not bea.replica.lost_host
    bench.now += 0.02
    assert bea.replica.lost_host


@pytest.mark.parametrize("stalled", [False, True])
def test_a_heartbeat_keeps_the_host_unless_it_is_marked_as_stalled(stalled):
    bench, ada, bea, _ = match_of(3)

    for _ in range(2):
        bench.now += 1.0
        bea.hear(ada, 1, append=Append(previous_length=DEALT, previous_epoch=1, stalled=stalled))

    assert bea.replica.lost_host == stalled


# The trial ballot.


def test_a_candidate_first_asks_whether_she_would_win_and_that_changes_no_epoch():
    bench, _, bea, cleo = match_of(3)
    bench.time_out()

    bea.keeper.tick()
    assert [ballot.trial for ballot in bea.sent("ballot")] == [True, True]
    bea.deliver(cleo)

    assert cleo.sent("vote") == [Vote(trial=True)]
    assert [(each.replica.epoch, each.unsynced) for each in (bea, cleo)] == [(1, []), (1, [])]


def test_one_guest_with_poor_wifi_deposes_nobody():
    bench, ada, bea, cleo = match_of(3)
    for _ in range(6):
        heartbeat(bench, ada, cleo)

    bea.keeper.tick()
    assert bea.sent("ballot")
    bench.settle(bea, ada, cleo)

    assert ada.replica.serving
    assert [each.replica.epoch for each in (ada, bea, cleo)] == [1, 1, 1]


def test_keepers_whose_trial_ballots_cross_do_not_split_the_vote():
    bench, _, *guests = match_of(5)
    bench.time_out()

    for guest in guests:
        guest.keeper.tick()
    ballots = [(guest, guest.outbox[:]) for guest in guests]
    for guest in guests:
        guest.outbox.clear()
    for guest, letters in ballots:
        for receiver, match_id, message in letters:
            if receiver in guests:
                receiver.keeper.receive(guest.pin, match_id, message)
    bench.settle(*guests)

    best = max(guests, key=lambda guest: guest.pin)
    assert best.replica.serving
    assert {guest.log.hard_state.voted_for for guest in guests} == {best.pin}


def test_a_candidate_who_hears_no_answer_holds_the_others_back_only_once():
    bench, _, *guests = match_of(5)
    *others, deaf = sorted(guests, key=lambda guest: guest.pin)

    for _ in range(2):
        bench.time_out()
        deaf.keeper.tick()
        deaf.deliver(*others)
        others[0].keeper.tick()
        bench.settle(*others)

    assert others[0].replica.serving


# The vote.


def test_each_takeover_opens_the_next_epoch():
    bench, _, bea, cleo, dora, eva = match_of(5)

    for candidate in (bea, cleo):
        assert bench.stand(candidate, dora, eva)
        bench.settle(candidate, cleo, dora, eva)

    assert eva.log.epochs == [1, 1, 2, 3]


@pytest.mark.parametrize("restarts", [False, True])
def test_a_keeper_votes_once_in_an_epoch(restarts):
    _, ada, bea, cleo = match_of(3)
    cleo.hear(bea, 2, ballot=AS_NEW)
    cleo.sync()
    assert cleo.sent("vote") == [Vote()]
    cleo.deliver()
    if restarts:
        cleo.restart()

    cleo.hear(ada, 2, ballot=AS_NEW)
    cleo.sync()

    assert cleo.sent("vote") == []


def test_a_vote_is_on_disk_before_it_is_sent():
    _, _, bea, cleo = match_of(3)
    cleo.hear(bea, 2)
    cleo.sync()

    cleo.hear(bea, 2, ballot=AS_NEW)
    assert cleo.outbox == []
    cleo.sync()

    assert cleo.sent("vote") == [Vote()]
    assert cleo.saved.hard_state[:2] == (2, bea.pin)


def test_a_candidates_own_vote_is_on_disk_before_she_asks_for_others():
    bench, _, bea, cleo = match_of(3)
    bench.time_out()
    bea.keeper.tick()
    bea.deliver(cleo)

    cleo.deliver(bea)
    assert bea.outbox == []
    bea.sync()

    assert bea.sent("ballot") == [AS_NEW, AS_NEW]
    assert bea.saved.hard_state[:2] == (2, bea.pin)


@pytest.mark.parametrize("trial", [False, True])
@pytest.mark.parametrize(
    ("last_epoch", "length", "granted"), [(1, 9, False), (2, 2, False), (2, 3, True), (2, 4, True), (3, 2, True)]
)
def test_a_keeper_votes_only_for_a_journal_as_new_as_its_own_by_epoch_then_length(last_epoch, length, granted, trial):
    bench, ada, bea, cleo = match_of(3)
    bench.stand(bea, cleo)
    bench.settle(bea, cleo)
    assert cleo.log.epochs == [1, 1, 2]
    bench.time_out()

    cleo.hear(ada, 4, ballot=Ballot(trial=trial, last_epoch=last_epoch, length=length))
    cleo.sync()

    assert cleo.sent("vote") == [Vote(trial=trial)] * granted


def test_a_vote_from_an_older_epoch_is_not_counted():
    _, ada, bea, cleo = match_of(3)
    bea.hear(ada, 2, append=Append(previous_length=DEALT, previous_epoch=1, hand_over=True))

    bea.hear(cleo, 2, vote=Vote())
    assert not bea.replica.hosting
    bea.hear(cleo, 3, vote=Vote())
    assert bea.replica.hosting


# The takeover.


def test_the_winner_keeps_her_whole_journal_and_adds_an_entry_of_her_own():
    bench, ada, bea, cleo = match_of(3)
    play(bench, ada, bea)
    inherited = list(bea.log.entries)
    assert bea.log.final < len(inherited)

    assert bench.stand(bea, cleo)
    bea.sync()

    takeover = Entry(epoch=2, takeover=journal_pb2.Takeover(host_pin=bea.pin))
    assert bea.saved.entries == [*inherited, takeover.SerializeToString()]


def test_nothing_more_is_final_until_the_takeover_is(one_entry_a_message):
    bench, ada, bea, cleo = match_of(3)
    play(bench, ada, bea)
    assert bench.stand(bea, cleo)

    bench.settle(bea, cleo, until=lambda: len(cleo.saved.entries) == 3)
    assert (bea.log.final, bea.replica.serving) == (DEALT, False)

    bench.settle(bea, cleo)
    assert (bea.log.final, bea.replica.serving) == (4, True)


def test_an_entry_of_an_older_epoch_is_not_made_final_by_counting_copies(one_entry_a_message):
    """Figure 8 of the Raft paper: the entry is on two disks of three, and is replaced all the same."""
    bench, ada, bea, cleo = match_of(3)
    move = ada.propose()
    ada.sync()
    assert bench.stand(cleo, bea)
    cleo.sync()
    ada.hear(bea, 2)
    assert bench.stand(ada, bea)

    bench.settle(ada, bea, until=lambda: move in bea.saved.entries)
    final_for_ada = ada.log.entries[: ada.log.final]
    cleo.hear(bea, 3)
    assert bench.stand(cleo, bea)
    bench.settle(cleo, bea)

    assert cleo.replica.serving and move not in cleo.log.entries
    assert move not in final_for_ada


def test_a_keeper_drops_the_entries_that_conflict_with_the_hosts():
    bench, ada, bea, cleo = match_of(3)
    move = ada.propose()
    ada.sync()
    assert bench.stand(bea, cleo)

    bench.settle(bea, cleo, ada)

    assert move not in ada.saved.entries
    assert ada.saved.entries == ada.log.entries == bea.log.entries


def test_a_late_message_makes_a_keeper_drop_nothing():
    _, ada, bea, _ = match_of(3)
    first, second = (Entry(epoch=1, pause=journal_pb2.Break(player_id=name)).SerializeToString() for name in "AB")

    for entries in ([first, second], [first]):
        bea.hear(ada, 1, append=Append(previous_length=DEALT, previous_epoch=1, entries=entries))
        bea.sync()

    assert bea.saved.entries[DEALT:] == bea.log.entries[DEALT:] == [first, second]


@pytest.mark.parametrize(("length", "epoch"), [(4, 1), (3, 2)], ids=["a gap", "another epoch's entry"])
def test_a_keeper_refuses_entries_that_do_not_follow_its_own(length, epoch):
    bench, ada, bea, cleo = match_of(3)
    play(bench, ada, cleo)
    entries = [Entry(epoch=2, pause=journal_pb2.Break()).SerializeToString()]

    cleo.hear(bea, 2, append=Append(previous_length=length, previous_epoch=epoch, entries=entries))
    cleo.sync()

    assert [ack.accepted for ack in cleo.sent("ack")] == [False]
    assert cleo.log.entries == ada.log.entries


def test_a_keeper_refuses_an_older_epoch_and_tells_of_its_own():
    bench, ada, bea, cleo = match_of(3)
    cleo.hear(bea, 2)
    cleo.sync()

    move = play(bench, ada, cleo)

    assert move not in cleo.log.entries
    assert (ada.log.final, ada.replica.hosting, ada.replica.epoch) == (DEALT, False, 2)


# The cards.


@pytest.mark.parametrize("keepers", range(2, 8))
def test_the_deal_holds_a_share_for_each_keeper_and_only_a_majority_of_them_gives_the_secret(keepers):
    _, *machines = match_of(keepers)
    shares = [(index, machine.log.own_share()) for index, machine in enumerate(machines)]
    majority = keepers // 2 + 1

    assert join_shares(dict(shares[:majority])) == join_shares(dict(shares[-majority:])) == SECRET
    assert join_shares(dict(shares[: majority - 1])) != SECRET


def test_a_keeper_hands_its_share_over_when_it_acknowledges_the_takeover_and_not_before(one_entry_a_message):
    bench, ada, bea, cleo = match_of(3)
    play(bench, ada, bea)
    assert bench.stand(bea, cleo)
    bea.sync()
    acks = []

    for _ in range(4):
        bea.deliver(cleo)
        cleo.sync()
        acks += [(ack.accepted, ack.length, ack.share) for ack in cleo.sent("ack")]
        cleo.deliver(bea)

    # The last answers a host that has the secret, and asks no more.
    assert acks == [(False, 2, b""), (True, 3, b""), (True, 4, cleo.log.own_share()), (True, 4, b"")]


def test_a_new_host_serves_only_once_a_majority_of_shares_has_given_her_the_secret():
    bench, _, bea, cleo, dora = match_of(4)
    assert bench.stand(bea, cleo, dora)

    bench.settle(bea, cleo)
    assert (bea.replica.settled, bea.replica.serving) == (True, False)

    heartbeat(bench, bea, dora)
    assert (bea.replica.serving, bea.saved.secret) == (True, SECRET)


# The hand-over.


def test_a_host_that_quits_brings_one_keeper_up_to_date_and_has_it_stand_at_once(one_entry_a_message):
    bench, ada, bea = match_of(2)
    moves = [play(bench, ada) for _ in range(3)]

    ada.replica.quit()
    bench.settle(ada, bea)

    assert bea.replica.serving and bea.log.entries[DEALT:-1] == moves
    assert bench.now == 0


def test_a_host_that_quits_votes_gives_its_share_and_may_exit_once_the_heir_has_the_secret():
    bench, ada, bea, cleo, _ = match_of(4)
    ada.replica.quit()
    bench.settle(ada, bea, cleo, until=lambda: bea.replica.hosting)
    assert ada.saved.hard_state[:2] == (2, bea.pin)

    bench.settle(bea, ada)
    heartbeat(bench, bea, ada)
    assert (bea.replica.settled, bea.replica.serving, ada.replica.handed_over) == (True, False, False)

    heartbeat(bench, bea, ada, cleo)
    assert (bea.replica.serving, ada.replica.handed_over) == (True, True)


def test_a_host_that_quits_tries_another_heir_if_the_first_is_silent():
    bench, ada, _, cleo = match_of(3)
    ada.replica.quit()
    bench.settle(ada, cleo)
    assert ada.replica.hosting

    bench.now += HEIR_SECONDS
    heartbeat(bench, ada, cleo)

    assert cleo.replica.serving


# A restart.


def test_a_restarted_host_resumes_its_own_epoch():
    bench, ada, bea, _ = match_of(3)
    move = ada.propose()
    ada.sync()

    ada.restart()
    bench.settle(ada, bea)

    assert (ada.replica.serving, ada.replica.epoch, ada.log.entries[DEALT:]) == (True, 1, [move])


def test_a_restarted_host_that_hears_of_a_newer_epoch_is_an_ordinary_keeper():
    bench, ada, bea, cleo = match_of(3)
    assert bench.stand(bea, cleo)
    bench.settle(bea, cleo)

    ada.restart()
    bench.settle(ada, cleo)
    assert (ada.replica.hosting, ada.replica.epoch) == (False, 2)

    ada.restart()
    assert not ada.replica.hosting
    move = play(bench, bea, ada)
    assert bea.replica.settled and move in ada.saved.entries


# The end, and the rematch.


def test_a_keeper_that_missed_the_end_is_sent_the_whole_journal_by_any_that_has_it():
    bench, ada, bea, cleo = match_of(3)
    end_match(bench, ada, bea)

    assert not bench.stand(cleo, bea)

    assert cleo.replica.match.over
    assert (cleo.saved.entries, cleo.saved.final_length) == (ada.log.entries, 3)


def test_a_keeper_that_missed_all_but_the_opening_gets_the_match_on_hearing_of_the_rematch():
    bench, ada, bea, cleo = match_of(3)
    bench.start("second", ada, bea, cleo)
    ada.deal()
    bench.settle(ada, bea)
    end_match(bench, ada, bea)
    bench.stand(cleo, bea)
    assert len(cleo.log) == 1

    bea.replica.leave_for(game_pb2.Successor(match_id="third"))
    bench.settle(bea, cleo)
    bench.stand(cleo, bea)

    assert cleo.saved.entries == ada.log.entries


def test_a_rematch_has_keepers_of_its_own_and_needs_nothing_from_the_old_ones():
    bench, *_, dora, eva = match_of(5)
    end_match(bench, *bench.machines)

    bench.start("second", eva, dora, parent_id="first", match_number=2)
    eva.deal()
    bench.settle(eva, dora)

    assert (eva.replica.pins, eva.replica.epoch, eva.log.final) == ([eva.pin, dora.pin], 1, DEALT)
    assert dora.saved.entries == eva.log.entries


def test_a_host_that_played_on_despite_a_successor_can_start_her_rematch():
    bench, ada, bea = match_of(2, with_table=True)
    table, *_ = seat_players(ada)
    ada.hear(bea, 0, successor=game_pb2.Successor(match_id="hers", host=game_pb2.Node(pin=bea.pin)))
    end_match(bench, ada)

    table.start()
    bench.settle(ada)

    assert ada.keeper.tables[TABLE] is table
    assert table.dealer.match.opening.parent_id == "first"
    assert ada.replica.successor.match_id == table.dealer.match.id
