"""How many keepers it takes. The two quorums add up to n + 1, so they always share a keeper."""


def to_finalise(keepers: int) -> int:
    """How many, the host among them, must have synced an entry. Of two, the host plays on alone."""
    return (keepers + 1) // 2


def to_elect(keepers: int) -> int:
    """How many votes make a new host, and how many shares rebuild a round secret."""
    return keepers // 2 + 1
