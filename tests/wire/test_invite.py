import random
from ipaddress import ip_address

import pytest

from blondes_node.wire.addresses import Address
from blondes_node.wire.invite import BadInvite, Invite, looks_like_invite

PIN = "00112233445566778899" + "ab" * 22
INVITE = Invite.make(Address("192.168.1.23", 25663), 1, PIN)
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def test_an_invite_holds_its_fields_where_other_programs_look_for_them():
    letters = str(INVITE).replace("-", "")
    number = sum(ALPHABET.index(letter) << 5 * place for place, letter in enumerate(reversed(letters)))
    assert len(letters) == 32
    assert number.to_bytes(20)[:18].hex() == "c0a80117" + "643f" + "0001" + PIN[:20]


def test_any_address_and_table_number_come_back():
    rng = random.Random(1)
    for _ in range(300):
        address = Address(str(ip_address(rng.randbytes(rng.choice((4, 16))))), rng.randint(1, 65535))
        invite = Invite.make(address, rng.randint(1, 65535), rng.randbytes(32).hex())
        assert Invite.parse(str(invite)) == invite


@pytest.mark.parametrize(
    "retype",
    [
        str.lower,
        lambda text: text.replace("-", " "),
        lambda text: text.replace("-", ""),
        lambda text: text.replace("-", "–"),
        lambda text: text.replace("0", "O").replace("1", "l"),
        lambda text: f"\ufeff <{text}>.\r\n",
        lambda text: f"« {text[:20]}\n{text[20:]} »",
        lambda text: f"[{text}]",
        lambda text: f"blondes:{text}",
        lambda text: f"http://{text}/",
    ],
)
def test_an_invite_survives_typing_and_pasting(retype):
    assert Invite.parse(retype(str(INVITE))) == INVITE


@pytest.mark.parametrize("host", ["192.168.1.23", "fd00::17"])
def test_every_wrong_missing_or_swapped_character_is_caught_and_still_looks_like_an_invite(host):
    right = str(Invite.make(Address(host, 25663), 1, PIN)).replace("-", "")
    places = range(len(right))
    typos = {right[:at] + letter + right[at + 1 :] for at in places for letter in ["", "U", *ALPHABET]}
    typos |= {right[:at] + right[at + 1] + right[at] + right[at + 2 :] for at in places[:-1]}
    for typo in typos - {right}:
        assert looks_like_invite(typo)
        with pytest.raises(BadInvite):
            Invite.parse(typo)


@pytest.mark.parametrize("name", ["Kitchen", "La grande table des copains de Marie", "192.168.1.23:25663"])
def test_a_name_or_an_address_does_not_look_like_an_invite(name):
    assert not looks_like_invite(name)


def test_random_text_is_refused_with_no_other_error():
    rng = random.Random(2)
    for _ in range(2000):
        text = "".join(rng.choices(ALPHABET * 8 + "-= []ßé\0\ud800", k=rng.choice((0, 5, 32, 33, 52, 900))))
        with pytest.raises(BadInvite):
            Invite.parse(text)


def test_an_invite_is_found_in_a_pasted_line_unless_there_are_two():
    first, second = (Invite.make("192.168.1.5:4000", number, "ab" * 32) for number in (1, 2))

    for line in (
        f"  192.168.1.5:4000  {first}\n",
        f"“Salon” is open at 192.168.1.5:4000. Invite: {first}",
        f"Invitation : {str(first).replace('-', ' ')}",
    ):
        assert Invite.parse(line) == first
    with pytest.raises(BadInvite):
        Invite.parse(f"{first} or {second}")
