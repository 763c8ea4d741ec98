"""Advertising this node and hearing of others, on whatever networks the machine has at the moment."""

from blondes_node.discovery.advertisement import PROTOCOL, SERVICE_TYPE, Sighting
from blondes_node.discovery.presence import Discovery

__all__ = ["PROTOCOL", "SERVICE_TYPE", "Discovery", "Sighting"]
