"""The menus from which an organiser runs a club and its events.

The lobby checks every act, so these menus only gather what an act needs and send it.

`organise_club` shows the menu for the whole club, and `organise_event` the menu for one event. Both
take an `Organiser`, which joins a front end's dialogs to the connection to the lobby's hall.
"""

from pitchnet_client.ui.menus.organiser.forms import Organiser
from pitchnet_client.ui.menus.organiser.menus import organise_club, organise_event

__all__ = ["Organiser", "organise_club", "organise_event"]
