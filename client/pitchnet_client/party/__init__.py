"""A player's stay in a party, from asking for a table to going home.

A command or a menu makes a request (`requests`), and `visiting` (`arrival`) turns it into a `Visit`
(`visit`). The visit opens a session for each game (`games`), and shares the venue's connections
among them (`channel`). `give_up` abandons an unfinished game, and tells any who still wait at it.
"""

from pitchnet_client.party.arrival import give_up, visiting
from pitchnet_client.party.visit import Visit

__all__ = ["Visit", "give_up", "visiting"]
