import subprocess
import sys

import pytest

from blondes_node.wire import keys
from blondes_node.wire.identity import DamagedIdentity, Identity


async def test_an_identity_lasts_and_signs_whichever_process_made_it(tmp_path):
    made = await Identity.load_apart(tmp_path)

    assert Identity.load(tmp_path).pin == made.pin
    assert keys.is_signed_by(made.certificate, made.sign(b"Paire"), b"Paire")
    assert not keys.is_signed_by(made.certificate, made.sign(b"Paire"), b"Brelan")


@pytest.mark.parametrize("harm", ["cut short", "another's key"])
async def test_a_damaged_identity_is_named_and_left_as_it_was(tmp_path, harm):
    one, other = Identity.generate(), Identity.generate()
    pem = one.key_pem[:-60] if harm == "cut short" else other.key_pem + one.certificate_pem
    (tmp_path / "identity.pem").write_bytes(pem)

    with pytest.raises(DamagedIdentity):
        await Identity.load_apart(tmp_path)

    assert (tmp_path / "identity.pem").read_bytes() == pem


def test_a_node_does_not_load_the_library_for_keys_until_it_needs_one():
    code = "import sys, blondes_node.node, blondes_client.app.session; sys.exit('cryptography' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
