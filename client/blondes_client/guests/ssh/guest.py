"""An ssh guest as an ordinary client of the tables, and the code that gives her seat back."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path

from blondes.v1 import table_pb2 as pb
from blondes_client.door.limits import Attempts
from blondes_client.guests.ssh import portable_code
from blondes_client.locale import _
from blondes_client.locale.failure import Failure
from blondes_client.sdk.client import Client
from blondes_client.sdk.finder import Finder, Listing
from blondes_client.sdk.seats import Seats
from blondes_node.runtime.private_files import saves_done
from blondes_node.runtime.tasks import poll_until
from blondes_node.wire.dial import Unreachable
from blondes_node.wire.refusal import Refused

# 1.0.0's codes only name a file here. There are 480 million: at the rate below, decades of guessing for one.
SHORT_CODE_CHARACTERS = 6
MAX_GUESSES_A_MINUTE_AN_ADDRESS = 5
MAX_GUESSES_A_MINUTE = 30
# A party is over by then.
CODE_LIFE_SECONDS = 24 * 3600
# A table takes a passphrase every 5 s from an address that has guessed wrong, and all the guests have this one.
JOIN_TRIES, SECONDS_BETWEEN_TRIES = 15, 1.0
# The laptop that she lost may have been the host: this outlasts a takeover.
LOOK_SECONDS = 6.0
# A party that has lost its organiser is a listing for each of its tables.
MAX_TABLES_ASKED = 16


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

    def seats(self, code: str) -> Seats:
        return Seats(self._path(code))

    async def discard(self, code: str) -> None:
        await saves_done()
        with suppress(OSError):
            self._path(code).unlink()

    def recognise(self, typed: str) -> str | None:
        """The code, if this laptop has seats under it."""
        if not (code := _plain(typed)):
            return None
        _expire(path := self._path(code))
        return code if path.exists() else None

    def _path(self, code: str) -> Path:
        return self._folder / f"seat-{code}.json"


def _plain(typed: str) -> str:
    """Takes a code in any letter case, with spaces or dashes. Empty if it is no code."""
    code = "".join(c for c in typed.upper() if c.isalnum())
    fits = len(code) in (SHORT_CODE_CHARACTERS, portable_code.CODE_CHARACTERS)
    return code if fits and all(c in portable_code.CODE_LETTERS for c in code) else ""


def _expire(path: Path) -> None:
    with suppress(OSError):
        if time.time() - path.stat().st_mtime > CODE_LIFE_SECONDS:
            path.unlink()


class SshGuest:
    """All that her screens can reach: the tables in sight, and her own seats."""

    def __init__(self, visitor: str, finder: Finder, codes: SeatCodes) -> None:
        self.name = _("Guest")
        self.code = ""
        """That of her latest seat, as it is shown."""
        self.finder = finder
        self._visitor = visitor
        self._codes = codes
        self._earlier: dict[str, tuple[str, Client]] = {}
        """By table name, the code and the client that she last had there."""

    def rename(self, name: str) -> None:
        self.name = name

    async def join(self, listing: Listing, passphrase: str = "", spectator: bool = False) -> Client:
        earlier = "" if spectator else self._code_at(listing)
        code = earlier or portable_code.new_code(listing.summary.name)
        if passphrase:
            # The table sees every guest at this laptop's address, so it cannot tell the guesser from the others.
            self._codes.guesses.spend(self._visitor)
        wrong = False
        try:
            client = await self._knock(listing, code, self.name, passphrase, spectator)
        except BaseException as error:
            wrong = isinstance(error, Refused) and error.reason == pb.REASON_WRONG_PASSPHRASE
            if not earlier:
                await self._codes.discard(code)
            raise
        finally:
            if passphrase and not wrong:
                self._codes.guesses.refund(self._visitor)
        return self._seated(code, client)

    async def reclaim(self, typed: str) -> Client:
        self._codes.guesses.spend(self._visitor)
        if (known := self._codes.recognise(typed)) and (seats := self._codes.seats(known)).all():
            client = Client.rejoin(seats.all()[0], seats=seats, finder=self.finder)
        else:
            client = await self._from_another_laptop(_plain(typed))
        self._codes.guesses.refund(self._visitor)
        self.name = client.seat.name
        return self._seated(_plain(typed), client)

    def _seated(self, code: str, client: Client) -> Client:
        self.code = portable_code.in_groups(code)
        if not (client.seat.spectator and client.seat.table_name in self._earlier):
            self._earlier[client.seat.table_name] = code, client
        return client

    def _code_at(self, listing: Listing) -> str:
        """The one that she had at that table, if it is still of use."""
        code, client = self._earlier.get(listing.summary.name, ("", None))
        # A namesake of her table must not be given her token.
        if not client or listing.pin not in client.seat.addresses:
            return ""
        # A removed player's token is dead, and the token of a spectator would only make her one again.
        if client.seat.spectator or (client.ending and client.ending.reason == pb.REASON_REMOVED):
            return ""
        # A short code is too weak to make a token from.
        usable = portable_code.may_be_for(code, listing.summary.name) or self._codes.seats(code).get(listing.summary.id)
        return code if usable else ""

    async def _from_another_laptop(self, code: str) -> Client:
        asked: set[tuple[str, str]] = set()

        def unasked() -> list[Listing]:
            fitting = (each for each in self.finder.tables if portable_code.may_be_for(code, each.summary.name))
            return [each for each in fitting if (each.pin, each.summary.id) not in asked]

        async with self.finder.browse():
            while len(code) == portable_code.CODE_CHARACTERS and len(asked) < MAX_TABLES_ASKED:
                await poll_until(unasked, LOOK_SECONDS)
                if not (listing := next(iter(unasked()), None)):
                    break
                asked.add((listing.pin, listing.summary.id))
                try:
                    # With no name, a table lets in only a token that it knows.
                    client = await self._knock(listing, code, "")
                except (Refused, Unreachable) as error:
                    await self._codes.discard(code)
                    if isinstance(error, Refused) and error.reason == pb.REASON_REMOVED:
                        raise
                else:
                    if watching := client.state.watching:
                        client.seat.name = watching.name
                    return client
        raise Failure(_("No seat has this code: check it, or sit down afresh."))

    async def _knock(
        self, listing: Listing, code: str, name: str, passphrase: str = "", spectator: bool = False
    ) -> Client:
        """Waits out the delay that another guest's wrong passphrases have earned."""
        seats, token = self._codes.seats(code), await portable_code.token_of(code, listing.summary.name)
        tries = 0
        while True:
            try:
                return await Client.join(
                    listing,
                    name,
                    seats=seats,
                    finder=self.finder,
                    passphrase=passphrase,
                    spectator=spectator,
                    token=token,
                )
            except Refused as refusal:
                tries += 1
                slowed = refusal.reason == pb.REASON_TOO_MANY and "passphrase" in str(refusal)
                if not slowed or tries == JOIN_TRIES:
                    raise
            await asyncio.sleep(SECONDS_BETWEEN_TRIES)
