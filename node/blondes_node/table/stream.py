"""One viewer's open stream, as the table sees it: a bounded queue of encoded messages."""

from collections import deque
from collections.abc import Callable

from blondes.v1 import table_pb2 as pb
from blondes_node.wire.refusal import Refused

# More than a whole match of five rounds. A reader further behind is better served by a new snapshot.
MAX_QUEUED_MESSAGES = 512
# A message stops taking outcomes at this size, so that a reader who never reads still meets the queue's limit.
_ROOM_BYTES = 4096


class Stream:
    """Its messages are SitResponses. Without outcomes, those are WatchResponses too."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self.queue: deque[bytes] = deque()
        self.ending: Refused | None = None
        """Once set, whoever writes the stream sends what is queued, then ends it with this."""
        self.sequence = 0
        self.silent_for = 0.0

    def send(self, message: bytes) -> None:
        if self.ending:
            return
        if len(self.queue) >= MAX_QUEUED_MESSAGES:
            self.queue.clear()
            self.end(Refused(pb.REASON_TOO_SLOW))
            return
        self.queue.append(message)
        self.silent_for = 0.0
        self._wake()

    def send_outcome(self, number: int, refusal: Refused | None) -> None:
        outcome = pb.Outcome(number=number)
        if refusal:
            outcome.reason, outcome.detail = refusal.reason, refusal.detail
        encoded = pb.SitResponse(outcomes=[outcome]).SerializeToString()
        if not refusal and self.queue and len(self.queue[-1]) < _ROOM_BYTES:
            # Two encoded messages end to end are one message with the fields of both, which saves a write.
            self.queue[-1] += encoded
        else:
            self.send(encoded)

    def end(self, ending: Refused) -> None:
        self.ending = self.ending or ending
        self._wake()
