"""Which node a seat is to follow, given what each says of the table. The simulator's players choose by it too."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.sdk.seats import Seat


def question(seat: Seat, match_id: str) -> pb.LocateRequest:
    """In mid-match only keepers and the hosts that they name are asked, so her token is safe with them."""
    token = seat.token if match_id and seat.in_match and not seat.spectator else ""
    return pb.LocateRequest(table_id=seat.table_id, match_id=match_id, token=token)


def news_in(answers: Iterable[pb.LocateResponse | None], asked: pb.LocateRequest) -> pb.LocateResponse | None:
    """An answer which says that her match is set aside, or gives its result."""
    for answer in filter(None, answers):
        table = answer.result.table
        finished = asked.token and (table.match_id, table.phase) == (asked.match_id, game_pb2.PHASE_FINISHED)
        if finished or (asked.match_id and answer.set_aside_for.match_id not in ("", asked.match_id)):
            return answer
    return None


def best_host(
    seat: Seat, answers: Mapping[str, pb.LocateResponse | None], suits: Callable[[str, pb.LocateResponse], bool]
) -> str | None:
    """The pin of the best of the hosts that suit."""
    # Going to a successor gives up the round in play, so never while her own match may yet go on.
    held = seat.in_match and any(each and each.holding and each.match_id == seat.match_id for each in answers.values())
    # Nor if she missed its first deal: her node would follow her, and could take the majority from the others.
    begun = any(each and each.holding and each.match_number == seat.match_number for each in answers.values())

    def may_follow(answer: pb.LocateResponse) -> bool:
        if seat.match_id and answer.match_id == seat.match_id:
            return answer.epoch >= seat.epoch
        if begun and not seat.match_id and answer.match_number > seat.match_number:
            return False
        if answer.continues and not seat.in_match:
            return False  # She saw that match finished, so this one is about to be set aside.
        return not held and answer.match_number >= seat.match_number + bool(seat.match_id)

    hosts = {
        pin: each for pin, each in answers.items() if each and each.hosting and may_follow(each) and suits(pin, each)
    }

    def merit(pin: str) -> tuple[bool, bool, int, int]:
        answer = hosts[pin]
        return not answer.stalled, answer.match_id == seat.match_id, answer.match_number, answer.epoch

    return max(hosts, key=merit, default=None)


def back_in(real: game_pb2.Successor, seat: Seat) -> Seat:
    """Her seat in the real match, now that the successor at which she played is set aside."""
    return replace(seat, in_match=True, match_id=real.match_id, match_number=real.real_match_number, epoch=0)
