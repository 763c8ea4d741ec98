"""The sealed deal: all that follows from a round's secret. docs/sealed-deal.md defines it byte by byte.

An audit needs only the names below. `seal` and `shares` are for hosts and keepers.
"""

from blondes_node.deal.shuffle import SECRET_BYTES, deal_hands, opening_draw, promise_of

__all__ = ["SECRET_BYTES", "deal_hands", "opening_draw", "promise_of"]
