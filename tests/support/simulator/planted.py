"""Faults planted in the real code, to show that the simulator would notice them."""

import inspect
import textwrap
from contextlib import contextmanager
from unittest.mock import patch

from blondes_client.sdk import choice
from blondes_node import rules
from blondes_node.hosting import recovery
from blondes_node.match.match import Match
from blondes_node.replication import quorum
from blondes_node.replication.keeper import Keeper
from blondes_node.replication.leader import Leader
from blondes_node.replication.log import Log
from blondes_node.replication.replica import Replica
from blondes_node.storage.saved import Write
from blondes_node.table import company
from blondes_node.table.dealer import Dealer


def edited(owner, method, old, new):
    """The method, as if somebody had made this edit to its source."""
    function, scope = getattr(owner, method), {}
    source = inspect.getsource(function)
    if source.count(old) != 1:
        raise LookupError(f"{function.__qualname__} does not have `{old}` exactly once")
    exec(textwrap.dedent(source.replace(old, new)), function.__globals__, scope)
    return patch.object(owner, method, scope[method])


def journals_compared_by_length_alone():
    return patch.object(Replica, "_as_new_as_mine", lambda replica, ballot: ballot.length >= len(replica.log))


@contextmanager
def entry_sent_before_it_is_synced():
    propose = Replica.propose

    def propose_and_send(replica, *arguments):
        propose(replica, *arguments)
        replica._leader._send_to_all()

    with patch.object(Replica, "propose", propose_and_send), patch.object(Leader, "_sendable", lambda r: len(r._log)):
        yield


def new_host_drops_its_tail():
    take_over = Replica._take_over

    def drop_and_take_over(replica):
        log = replica.log
        del log.entries[log.final :], log.epochs[log.final :]
        log.synced = min(log.synced, log.final)
        log._write(Write(log.match.id, after=log.final, drop_tail=True))
        take_over(replica)

    return patch.object(Replica, "_take_over", drop_and_take_over)


def final_quorum_one_too_small():
    return patch.object(quorum, "to_finalise", lambda keepers: max(1, (keepers + 1) // 2 - 1))


def vote_quorum_one_too_small():
    return patch.object(quorum, "to_elect", lambda keepers: max(1, keepers // 2))


def keeper_answers_before_it_has_synced():
    return patch.object(Log, "when_synced", lambda log, callback: callback())


def keeper_withholds_its_share():
    return patch.object(Log, "own_share", lambda log: b"")


def player_is_shown_the_brunes_hand():
    view_of = rules.view_of

    def nosy(round, seat, *others):
        view = view_of(round, seat, *others)
        return view._replace(hand=round.hands[0]) if round.over else view

    return patch.object(rules, "view_of", nosy)


def vote_sent_without_being_stored():
    vote = "self.log.hard_state._replace(voted_for=candidate)"
    return edited(Replica, "_on_ballot", f"self.log.store_state({vote})", f"self.log.hard_state = {vote}")


def keeper_finalises_more_than_it_matched():
    return edited(Replica, "_on_append", "min(append.final_length, matched)", "min(append.final_length, len(log))")


def older_epoch_made_final_by_counting():
    return edited(Leader, "_advance", "log.epoch_at(length) != self._epoch", "False")


def lost_tail_goes_unnoticed():
    return edited(Log, "__init__", "        self._env = env\n", "        self._env, saved.had = env, None\n")


def host_resumes_on_what_it_forgot():
    return edited(
        Replica, "resume", "self._may_stand()", "(self._may_stand() or self.log.forgetful and not self.successor)"
    )


def keeper_votes_on_what_it_forgot():
    return patch.object(Replica, "_as_new_as_mine", lambda r, b: (b.last_epoch, b.length) >= r.log.position)


def live_match_gives_way():
    """As in 1.0.0: whoever hears of a successor is offered it."""
    return patch.object(
        Replica, "offered", property(lambda r: next((e.successor for e in r.rivals._by_keeper.values()), None))
    )


def successor_never_gives_way():
    return patch.object(Keeper, "give_way", lambda keeper, real: None)


def player_follows_any_successor():
    return edited(choice, "best_host", "not held and", "")


def majority_continues_without_its_round():
    return edited(recovery, "continue_here", ">= quorum.to_elect(len(parent.pins))", "> len(parent.pins)")


def latecomer_starts_from_nothing():
    start = "self.scores |= rules.starting_scores(earned, self.company)"
    return edited(Match, "_change_company", start, "self.scores |= dict.fromkeys(arrivals, 0)")


def old_keeper_is_overlooked():
    return edited(company, "too_old", "for each in match.opening.keepers", "for each in ()")


def resumed_match_does_not_wait():
    return patch.object(Dealer, "gathering", False)


def stall_waits_for_leavers():
    return edited(recovery.StallWatcher, "_go_on_without_leavers", "not in leavers", "not in ()")


def match_goes_on_without_those_who_stay():
    return edited(recovery.StallWatcher, "_go_on_without_leavers", "only_with=staying", "only_with=()")


PLANTED = {
    plant.__name__.replace("_", "-"): plant
    for plant in (
        journals_compared_by_length_alone,
        entry_sent_before_it_is_synced,
        new_host_drops_its_tail,
        final_quorum_one_too_small,
        vote_quorum_one_too_small,
        keeper_answers_before_it_has_synced,
        keeper_withholds_its_share,
        player_is_shown_the_brunes_hand,
        vote_sent_without_being_stored,
        keeper_finalises_more_than_it_matched,
        older_epoch_made_final_by_counting,
        lost_tail_goes_unnoticed,
        host_resumes_on_what_it_forgot,
        keeper_votes_on_what_it_forgot,
        live_match_gives_way,
        successor_never_gives_way,
        player_follows_any_successor,
        majority_continues_without_its_round,
        latecomer_starts_from_nothing,
        old_keeper_is_overlooked,
        resumed_match_does_not_wait,
        stall_waits_for_leavers,
        match_goes_on_without_those_who_stay,
    )
}
