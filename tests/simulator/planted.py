"""Faults planted in the real code, to show that the simulator would notice them."""

from contextlib import contextmanager
from unittest.mock import patch

from blondes_node import rules
from blondes_node.journal.saved import Write
from blondes_node.replication import quorum
from blondes_node.replication.copy import Copy
from blondes_node.replication.reign import Reign
from blondes_node.replication.replica import Replica


def journals_compared_by_length_alone():
    return patch.object(Replica, "_as_new_as_mine", lambda replica, ballot: ballot.length >= len(replica.copy))


@contextmanager
def entry_sent_before_it_is_synced():
    propose = Replica.propose

    def propose_and_send(replica, *arguments):
        propose(replica, *arguments)
        replica._reign._send_to_all()

    with patch.object(Replica, "propose", propose_and_send), patch.object(Reign, "_sendable", lambda r: len(r._copy)):
        yield


def new_host_drops_its_tail():
    take_over = Replica._take_over

    def drop_and_take_over(replica):
        copy = replica.copy
        del copy.entries[copy.final :], copy.epochs[copy.final :]
        copy.synced = min(copy.synced, copy.final)
        copy._write(Write(copy.match.id, after=copy.final, drop_tail=True))
        take_over(replica)

    return patch.object(Replica, "_take_over", drop_and_take_over)


def final_quorum_one_too_small():
    return patch.object(quorum, "to_finalise", lambda keepers: max(1, (keepers + 1) // 2 - 1))


def vote_quorum_one_too_small():
    return patch.object(quorum, "to_elect", lambda keepers: max(1, keepers // 2))


def keeper_answers_before_it_has_synced():
    return patch.object(Copy, "when_synced", lambda copy, callback: callback())


def keeper_withholds_its_share():
    return patch.object(Copy, "own_share", lambda copy: b"")


def player_is_shown_the_brunes_hand():
    view_of = rules.view_of

    def nosy(round, seat, *others):
        view = view_of(round, seat, *others)
        return view._replace(hand=round.hands[0]) if round.over else view

    return patch.object(rules, "view_of", nosy)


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
    )
}
