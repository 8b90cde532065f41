"""The menus from which an organiser runs a club and its events.

The lobby checks every act, so these menus only gather what an act needs and send it.
"""

from pitchnet_client.ui.menus.organiser.forms import Organiser
from pitchnet_client.ui.menus.organiser.menus import organise_club, organise_event

__all__ = ["Organiser", "organise_club", "organise_event"]
