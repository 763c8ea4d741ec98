import asyncio
import contextlib
import random
import secrets

from blondes_node.discovery import Discovery, presence
from blondes_node.discovery.advertisement import Sighting, read_sighting
from blondes_node.wire.text import MAX_NAME_CHARACTERS, clean
from tests.support.needs import need
from tests.support.tables import listening


async def until(discovery, condition):
    changed = asyncio.Event()
    unsubscribe = discovery.subscribe(changed.set)
    async with asyncio.timeout(30):
        while not condition():
            changed.clear()
            await changed.wait()
    unsubscribe()


async def test_a_node_is_seen_by_a_latecomer_changes_and_says_goodbye():
    pin = secrets.token_hex(32)
    async with contextlib.AsyncExitStack() as outer:
        async with listening() as ada:
            ada.advertise(pin, "Adèle", 4000)
            await until(ada, lambda: pin in ada.sightings)
            bea = await outer.enter_async_context(listening())
            await until(bea, lambda: pin in bea.sightings)
            first = bea.sightings[pin]
            assert (first.name, bea.addresses(pin)) == ("Adèle", ["127.0.0.1:4000"])
            ada.advertise(pin, "Adèle", 4000)
            await until(bea, lambda: bea.sightings[pin].revision != first.revision)
        await until(bea, lambda: pin not in bea.sightings)


async def test_a_second_claim_to_a_pin_does_not_hide_the_first():
    pin = secrets.token_hex(32)
    async with listening() as ada, listening() as other:
        ada.advertise(pin, "Ada", 4000)
        other.advertise(pin, "Ada", 4001)
        await until(ada, lambda: len(ada.addresses(pin)) == 2)
        assert sorted(ada.addresses(pin)) == ["127.0.0.1:4000", "127.0.0.1:4001"]


async def test_the_number_of_sightings_is_limited(monkeypatch):
    monkeypatch.setattr(presence, "MAX_INSTANCES", 1)
    sizes, seen, pins = set(), set(), {secrets.token_hex(32), secrets.token_hex(32)}
    async with listening() as ada, listening() as bea:
        ada.subscribe(lambda: (sizes.add(len(ada.sightings)), seen.update(ada.sightings)))
        for discovery, pin in zip((ada, bea), pins, strict=True):
            discovery.advertise(pin, "", 4000)
        await until(ada, lambda: pins <= seen)
    assert max(sizes) == 1


async def test_an_advertisement_is_counted_against_the_address_that_sent_it_whichever_it_gives():
    need(linux=True)
    pin = secrets.token_hex(32)
    async with listening() as ada, Discovery(["127.0.0.2"]) as liar:
        liar._mdns._hosts = ["127.0.0.9"]
        liar.advertise(pin, "", 4000)
        await until(ada, lambda: pin in ada.sightings)
        assert (ada.sightings[pin].sender, ada.addresses(pin)) == ("127.0.0.2", ["127.0.0.9:4000"])


def test_an_address_that_advertises_without_end_pushes_out_neither_another_node_nor_its_address(monkeypatch):
    monkeypatch.setattr(presence, "MAX_INSTANCES", 50)
    discovery, pin = Discovery(["127.0.0.1"]), secrets.token_hex(32)
    discovery._saw("hers", Sighting(pin, "Ada", ("127.0.0.2:4000",), sender="127.0.0.2"))

    for number in range(1, 200):
        claimed = pin if number % 10 else secrets.token_hex(32)
        discovery._saw(str(number), Sighting(claimed, "", (f"127.0.1.{number}:4000",), sender="127.0.0.3"))

    assert "127.0.0.2:4000" in discovery.addresses(pin)


def test_only_hints_on_a_chosen_interface_are_within_reach():
    hints = ["192.0.2.7:1", "127.0.0.1:1", "[fe80::7]:1"]
    assert Discovery(["127.0.0.1"]).within_reach(hints) == ["127.0.0.1:1"]
    assert Discovery().within_reach(hints) == hints


def test_an_advertisement_needs_a_pin_an_address_and_a_port():
    txt = {b"PIN": b"AB" * 32}
    assert read_sighting(txt, ["192.0.2.7"], 4000).pin == "ab" * 32
    assert read_sighting({b"pin": b"ab" * 33}, ["192.0.2.7"], 4000) is None
    assert read_sighting(txt, ["0.0.0.0", "224.0.0.251"], 4000) is None
    assert read_sighting(txt, ["192.0.2.7"], 0) is None


def test_any_bytes_in_an_advertisement_give_one_short_line_of_text():
    rng = random.Random(3)
    for _ in range(500):
        txt = {key: rng.choice([None, rng.randbytes(rng.randrange(250))]) for key in (b"name", b"v", b"boot", b"\xff")}
        sighting = read_sighting(txt | {b"pin": b"ab" * 32}, ["192.0.2.7"], 4000)
        assert len(sighting.name) <= MAX_NAME_CHARACTERS
        assert (clean(sighting.name), clean(sighting.protocol)) == (sighting.name, sighting.protocol)
