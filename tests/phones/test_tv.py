"""The big screen, which nobody touches."""

import signal
import subprocess

import pytest

from tests.support.needs import need

pytestmark = pytest.mark.long


def code_on(tv, folder):
    """What a camera would read in a picture of the whole screen."""
    picture = folder / "tv.png"
    tv.driver.save_screenshot(str(picture))
    return subprocess.run(["zbarimg", "--quiet", "--raw", picture], capture_output=True, text=True).stdout.strip()


def test_its_code_lets_a_guest_in_past_a_passphrase_and_follows_the_ticket(evening, tmp_path):
    need("zbarimg")
    evening.throw(passphrase="open sesame", guests=3)
    bea, tv = evening.friend("Bea", None), evening.tv()
    tv.scan(evening.tv_url)
    tv.until(lambda: code_on(tv, tmp_path) == evening.phone_url, "the party's code")

    bea.act(renewTicket={})
    address = tv.until(lambda: (code := code_on(tv, tmp_path)) != evening.phone_url and code, "another code")
    evening.phone("Ada").sit(address)
    evening.phone_url = address
    evening.friend("Cléo", None)

    tv.sees(round=1, hand=[], go=False)
    tv.until(lambda: code_on(tv, tmp_path) == address, "the code, for latecomers")


def test_it_follows_one_match_after_another_and_then_the_next_party(evening):
    evening.throw(guests=2, bots=1, matches=2)
    tv = evening.tv()
    tv.scan(f"{evening.door}/tv")
    tv.sees(screen="waiting", link="live")
    friends = [evening.friend(name) for name in ("Ada", "Bea")]
    tv.sees(screen="podium", link="live")

    for friend in friends:
        friend.habit = None
        friend.act(rematch={})
    tv.sees(lambda now: now["screen"] in ("tribute", "trick"), hand=[])
    for friend in friends:
        friend.habit = "play"
    assert evening.party.wait() == 0
    tv.sees(screen="podium", link="ended")

    for name in ("Cléo", "Dora"):
        evening.throw()
        evening.friend(name)
        tv.sees(screen="waiting", link="live")
        tv.reads(name)
        evening.party.send_signal(signal.SIGINT)
        evening.party.wait()
