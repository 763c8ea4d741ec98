"""Windows and macOS ask once whether a program may use the network, and a wrong answer is hard to undo."""

import sys
from collections.abc import Sequence
from ipaddress import ip_address

from blondes_client.home import Preferences
from blondes_client.locale import _

_EXPLAINED = "network_prompt_explained"


def prompt_to_explain(preferences: Preferences, interfaces: Sequence[str], platform: str = sys.platform) -> str | None:
    """What to tell the player before the network is first used. None if no prompt is coming, or she has been told."""
    if preferences.get(_EXPLAINED, False) or (interfaces and all(ip_address(host).is_loopback for host in interfaces)):
        return None
    if platform == "win32":
        return _(
            "Windows is about to ask whether Python may use the network. Tick both private and public networks and "
            "choose Allow, or your friends will not see you. The game only talks to computers on this network."
        )
    if platform == "darwin":
        return _(
            "macOS is about to ask whether your terminal may find devices on the local network, and perhaps whether "
            "Python may accept connections. Choose Allow both times, or you and your friends will not see each other."
        )
    return None


def prompt_was_explained(preferences: Preferences) -> None:
    preferences.set(_EXPLAINED, True)
    preferences.save()
