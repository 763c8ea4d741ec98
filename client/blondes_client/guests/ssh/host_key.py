"""This home's ssh host key. It lasts, so a guest who comes back is not asked about it again."""

import hashlib
import logging
from contextlib import suppress

import asyncssh

from blondes_client.home import home_folder
from blondes_node.runtime.private_files import write_private

# Below every system's outgoing ports, and below the game's own.
KEY_PORTS = range(10_000, 25_000)
ALIAS_CHARACTERS = 6


def load_host_key() -> asyncssh.SSHKey:
    path = home_folder() / "ssh_host_key"
    with suppress(OSError, ValueError):
        return asyncssh.read_private_key(path)
    key = asyncssh.generate_private_key("ssh-ed25519")
    try:
        write_private(path, key.export_private_key())
    except OSError as error:
        logging.getLogger(__name__).warning("The ssh key will last only until the game ends: %s", error)
    return key


def alias_of(key: asyncssh.SSHKey) -> str:
    return hashlib.sha256(key.public_data).hexdigest()[:ALIAS_CHARACTERS]


def port_for(key: asyncssh.SSHKey) -> int:
    """ssh remembers keys by address and port. With a port of its own, a key suits a guest who skips the alias too."""
    return KEY_PORTS[int(alias_of(key), 16) % len(KEY_PORTS)]
