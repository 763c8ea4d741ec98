import pytest

from blondes_node.wire.identity import DamagedIdentity, Identity, is_signed_by


def test_an_identity_lasts_and_signs(tmp_path):
    made = Identity.load(tmp_path)

    assert Identity.load(tmp_path).pin == made.pin
    assert is_signed_by(made.certificate, made.sign(b"Paire"), b"Paire")
    assert not is_signed_by(made.certificate, made.sign(b"Paire"), b"Brelan")


@pytest.mark.parametrize("harm", ["cut short", "another's key"])
def test_a_damaged_identity_is_named_and_left_as_it_was(tmp_path, harm):
    one, other = Identity.generate(), Identity.generate()
    pem = one.key_pem[:-60] if harm == "cut short" else other.key_pem + one.certificate_pem
    (tmp_path / "identity.pem").write_bytes(pem)

    with pytest.raises(DamagedIdentity):
        Identity.load(tmp_path)

    assert (tmp_path / "identity.pem").read_bytes() == pem
