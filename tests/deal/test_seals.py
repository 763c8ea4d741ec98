import itertools
import subprocess
import sys

import pytest

from blondes_node.deal.seal import NONCE_BYTES, BrokenSeal, open_gift, seal_gift
from blondes_node.deal.shares import join_shares, open_share, split_secret
from blondes_node.wire.identity import Identity

SECRET, NONCE, PROMISE = bytes(range(16)), bytes(NONCE_BYTES), b"p" * 32


def spoilt(sealed):
    yield from (b"", sealed[:5], sealed[:-1], sealed + b"\0")
    for index in range(len(sealed)):
        yield sealed[:index] + bytes([sealed[index] ^ 1]) + sealed[index + 1 :]


@pytest.fixture(scope="module")
def keepers():
    return [Identity.generate() for _ in range(7)]


def test_every_gift_opens_to_its_cards_and_all_have_one_length():
    gifts = [gift for size in (1, 2) for gift in itertools.combinations_with_replacement(range(1, 11), size)]
    sealed = [seal_gift(SECRET, "decision", gift, NONCE) for gift in gifts]
    assert [open_gift(SECRET, "decision", each) for each in sealed] == gifts
    assert {len(each) for each in sealed} == {30}


def test_the_same_gift_under_another_nonce_looks_unrelated():
    first, second = (seal_gift(SECRET, "decision", [1, 1], nonce) for nonce in (NONCE, b"n" * NONCE_BYTES))
    assert first[NONCE_BYTES:] != second[NONCE_BYTES:]


def test_a_gift_opens_only_unchanged_with_its_secret_and_for_its_decision():
    sealed = seal_gift(SECRET, "decision", [3, 9], NONCE)
    wrong = [(bytes(16), "decision", sealed), (SECRET, "another", sealed)]
    for attempt in wrong + [(SECRET, "decision", each) for each in spoilt(sealed)]:
        with pytest.raises(BrokenSeal):
            open_gift(*attempt)


@pytest.mark.parametrize("count", range(1, 8))
def test_any_majority_of_keepers_rebuilds_the_secret_and_no_minority_does(keepers, count):
    majority = count // 2 + 1
    sealed = split_secret(SECRET, [keeper.certificate for keeper in keepers[:count]], majority, PROMISE)
    shares = [(index, open_share(keepers[index].key, each, PROMISE)) for index, each in enumerate(sealed)]
    assert not any(SECRET in each for each in sealed)
    assert join_shares(dict(shares)) == SECRET
    assert all(join_shares(dict(some)) == SECRET for some in itertools.combinations(shares, majority))
    assert all(join_shares(dict(some)) != SECRET for some in itertools.combinations(shares, majority - 1))


def test_a_share_opens_only_unchanged_with_its_keepers_key_and_for_its_promise(keepers):
    sealed = split_secret(SECRET, [keeper.certificate for keeper in keepers[:3]], 2, PROMISE)[0]
    wrong = [(keepers[1].key, sealed, PROMISE), (keepers[0].key, sealed, b"q" * 32)]
    for attempt in wrong + [(keepers[0].key, each, PROMISE) for each in spoilt(sealed)]:
        with pytest.raises(BrokenSeal):
            open_share(*attempt)


def test_auditing_and_reading_records_load_no_cipher_library_and_no_database():
    code = "import sys, blondes_node.match.record_file; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "blondes_node" in loaded
    assert not {"cryptography", "Cryptodome", "sqlite3", "grpc"} & set(loaded)
