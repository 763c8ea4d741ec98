"""A `Friend` who goes wherever a party sends her, and lays whole sets as people do."""

import http.client
import struct
from contextlib import suppress

from tests.support.browsers.friend import Friend


class Guest(Friend):
    _leaving = False

    def call(self, method, **request):
        if method != "Join":
            return super().call(method, **request)
        self._request = request | {"moves": True, "playerKey": self.name}
        reply = super().call(method, **self._request)
        self._headers["blondes-table"] = reply["tableId"]
        return reply

    def fall_asleep(self):
        self.call("Join", **self._request | {"sleeps": True})
        self.close()

    def leave(self):
        self._leaving = True
        self.call("Leave")

    def close(self):
        self._leaving = True
        super().close()

    def _read(self):
        """Until the table no longer has her, or its door has gone."""
        with suppress(AssertionError, OSError, http.client.HTTPException):
            super()._read()
            while not self._leaving:
                self._stream.close()
                self.call("Join", **self._request)
                self._stream = self._post("Watch", "application/connect+json", struct.pack(">BI", 0, 2) + b"{}")
                self._socket = self._stream.sock
                if not self._leaving:
                    super()._read()

    def _answer(self):
        answer = super()._answer()
        if play := answer.get("play"):
            answer["play"] = [each for each in self.decision["turn"]["legal"] if each["rank"] == play["rank"]][-1]
        return answer


def invite(evening, name, habit=None, spectator=False):
    machine = evening.lan.machine(f"Guest{len(evening.friends)}")
    guest = evening.friends[name] = Guest(name, machine, evening.phone_url, habit, spectator)
    evening.stack.callback(guest.close)
    return guest
