"""An organiser's menus. The lobby checks every act, so these only gather what it needs."""

from pitchnet_client.ui.menus.organiser.forms import Organiser
from pitchnet_client.ui.menus.organiser.menus import organise_club, organise_event

__all__ = ["Organiser", "organise_club", "organise_event"]
