"""Sharing the game from one laptop: seats over ssh, and a web page with the party kit."""

from blondes_client.share.offer import Offer
from blondes_client.share.servers import sharing

__all__ = ["Offer", "sharing"]
