"""The home folder: all that the game keeps on this machine."""

from blondes_client.home.folder import home_folder
from blondes_client.home.preferences import Preferences
from blondes_client.home.slots import Kind, Slot, claim_slot, slot_folders

__all__ = ["Kind", "Preferences", "Slot", "claim_slot", "home_folder", "slot_folders"]
