"""An evening at a table: `visiting` takes a request, and its `Visit` gives each game in turn."""

from pitchnet_client.party.arrival import give_up, visiting
from pitchnet_client.party.visit import Visit

__all__ = ["Visit", "give_up", "visiting"]
