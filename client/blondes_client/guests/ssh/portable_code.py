"""A seat code that works at any laptop, since her token is made from it and from her table's name.

The name, and not the id: a party moves her from table to table, and they all have one name.
"""

import asyncio
import hashlib
import secrets

from blondes_node.wire.text import same_key

# No two of these look alike.
CODE_LETTERS = "ACDEFGHJKLMNPQRTUVWXY2346789"
# These follow from the table's name, so that a laptop asks only the tables that may be hers.
TABLE_CHARACTERS = 2
# 48 bits. The keepers have her token's hash, and each guess at it costs them a run of scrypt.
SECRET_CHARACTERS = 10
CODE_CHARACTERS = TABLE_CHARACTERS + SECRET_CHARACTERS
_GROUP_CHARACTERS = 4


def new_code(table_name: str) -> str:
    return _mark(table_name) + "".join(secrets.choice(CODE_LETTERS) for _ in range(SECRET_CHARACTERS))


def may_be_for(code: str, table_name: str) -> bool:
    return len(code) == CODE_CHARACTERS and code.startswith(_mark(table_name))


def in_groups(code: str) -> str:
    """As it is shown."""
    if len(code) != CODE_CHARACTERS:
        return code
    return "-".join(code[start : start + _GROUP_CHARACTERS] for start in range(0, len(code), _GROUP_CHARACTERS))


async def token_of(code: str, table_name: str) -> str:
    salt = f"blondes/1 seat {same_key(table_name)}".encode()
    return (await asyncio.to_thread(hashlib.scrypt, code.encode(), salt=salt, n=2**14, r=8, p=1, dklen=16)).hex()


def _mark(table_name: str) -> str:
    digest = hashlib.sha256(same_key(table_name).encode()).digest()
    return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:TABLE_CHARACTERS])
