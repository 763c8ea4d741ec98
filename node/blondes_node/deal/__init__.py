"""The sealed deal: all that follows from a round's secret. docs/sealed-deal.md defines it byte by byte."""

from blondes_node.deal.seal import NONCE_BYTES, BrokenSeal, open_gift, seal_gift
from blondes_node.deal.shares import join_shares, open_share, split_secret
from blondes_node.deal.shuffle import SECRET_BYTES, deal_hands, opening_draw, promise_of

__all__ = [
    "NONCE_BYTES",
    "SECRET_BYTES",
    "BrokenSeal",
    "deal_hands",
    "join_shares",
    "open_gift",
    "open_share",
    "opening_draw",
    "promise_of",
    "seal_gift",
    "split_secret",
]
