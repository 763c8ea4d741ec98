"""What the simulator holds the product to."""

from enum import Enum


class Promise(Enum):
    DURABLE = "no acknowledged move is lost"
    AGREED = "no two nodes finalise different entries at one position"
    KEPT = "nobody who stayed with a majority sees a move or a result undone"
    STORED = "a keeper sends nothing that a crash could make it forget"
    ELECTED = "a host is elected by a majority, each voting once and for a journal as new as its own"
    FINAL = "a node finalises only what it knows that no later host can replace"
    SECRET = "nobody is shown a card that she may not see"
    COMPANY = "people come and go, sit and score as the rules say"
    COMPATIBLE = "a feature is needed once it is used, and is never used beside a copy that lacks it"
    WAITS = "a match goes on by itself only without those who left, and never during a break"
    ENDS = "the match ends once the faults do"
    SOUND = "no node raises an error, fails an audit, flaps or refuses a fair move"


class Broken(BaseException):
    """Not an Exception, which a node would catch to shield its other tables."""

    def __init__(self, promise, detail):
        super().__init__(f"{promise.value}: {detail}")
        self.promise = promise
