"""An ssh guest as an ordinary client of the tables, and the short code that gives her seat back."""

import asyncio
import secrets
import time
from contextlib import suppress
from pathlib import Path

from blondes.v1 import table_pb2 as pb
from blondes_client.door.limits import Attempts
from blondes_client.locale import _
from blondes_client.locale.failure import Failure
from blondes_client.sdk.client import Client
from blondes_client.sdk.finder import Finder, Listing
from blondes_client.sdk.seats import Seats
from blondes_node.runtime.private_files import saves_done
from blondes_node.wire.refusal import Refused

# No two of these look alike. Six of them make 480 million codes: at the rate below, decades of guessing for one.
CODE_LETTERS = "ACDEFGHJKLMNPQRTUVWXY2346789"
CODE_CHARACTERS = 6
MAX_GUESSES_A_MINUTE_AN_ADDRESS = 5
MAX_GUESSES_A_MINUTE = 30
# A party is over by then.
CODE_LIFE_SECONDS = 24 * 3600
# A table takes a passphrase every 5 s from an address that has guessed wrong, and all the guests have this one.
JOIN_TRIES, SECONDS_BETWEEN_TRIES = 15, 1.0


class SeatCodes:
    """Holds each guest's seats under her code, on disk, so that they outlive a restart of the game."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.guesses = Attempts(
            MAX_GUESSES_A_MINUTE_AN_ADDRESS,
            MAX_GUESSES_A_MINUTE,
            lambda: Failure(_("Too many wrong tries: wait a minute.")),
        )
        for path in folder.glob("*.json"):
            _expire(path)

    def new_code(self) -> str:
        while self._path(code := "".join(secrets.choice(CODE_LETTERS) for _n in range(CODE_CHARACTERS))).exists():
            pass
        return code

    def seats(self, code: str) -> Seats:
        return Seats(self._path(code))

    def discard(self, code: str) -> None:
        with suppress(OSError):
            self._path(code).unlink()

    def recognise(self, typed: str) -> str | None:
        """Takes a code in any letter case, with spaces or dashes."""
        code = "".join(c for c in typed.upper() if c.isalnum())
        well_formed = len(code) == CODE_CHARACTERS and all(c in CODE_LETTERS for c in code)
        if not well_formed:
            return None
        _expire(path := self._path(code))
        return code if path.exists() else None

    def _path(self, code: str) -> Path:
        return self._folder / f"seat-{code}.json"


def _expire(path: Path) -> None:
    with suppress(OSError):
        if time.time() - path.stat().st_mtime > CODE_LIFE_SECONDS:
            path.unlink()


class SshGuest:
    """All that her screens can reach: the tables in sight, and her own seats."""

    def __init__(self, visitor: str, finder: Finder, codes: SeatCodes) -> None:
        self.name = _("Guest")
        self.code = ""
        self.finder = finder
        self._visitor = visitor
        self._codes = codes

    def rename(self, name: str) -> None:
        self.name = name

    async def join(self, listing: Listing, passphrase: str = "", spectator: bool = False) -> Client:
        code = self.code or self._codes.new_code()
        if passphrase:
            # The table sees every guest at this laptop's address, so it cannot tell the guesser from the others.
            self._codes.guesses.spend(self._visitor)
        wrong = False
        try:
            client = await self._knock(listing, self._codes.seats(code), passphrase, spectator)
        except BaseException as error:
            wrong = isinstance(error, Refused) and error.reason == pb.REASON_WRONG_PASSPHRASE
            if not self.code:
                await saves_done()
                self._codes.discard(code)
            raise
        finally:
            if passphrase and not wrong:
                self._codes.guesses.refund(self._visitor)
        self.code = code
        return client

    async def reclaim(self, code: str) -> Client:
        self._codes.guesses.spend(self._visitor)
        known = self._codes.recognise(code)
        if known is None or not (seats := self._codes.seats(known)).all():
            raise Failure(_("No seat has this code: check it, or sit down afresh."))
        self._codes.guesses.refund(self._visitor)
        seat = seats.all()[0]
        self.code, self.name = known, seat.name
        return Client.rejoin(seat, seats=seats, finder=self.finder)

    async def _knock(self, listing: Listing, seats: Seats, passphrase: str, spectator: bool) -> Client:
        """Waits out the delay that another guest's wrong passphrases have earned."""
        tries = 0
        while True:
            try:
                return await Client.join(
                    listing, self.name, seats=seats, finder=self.finder, passphrase=passphrase, spectator=spectator
                )
            except Refused as refusal:
                tries += 1
                slowed = refusal.reason == pb.REASON_TOO_MANY and "passphrase" in str(refusal)
                if not slowed or tries == JOIN_TRIES:
                    raise
            await asyncio.sleep(SECONDS_BETWEEN_TRIES)
