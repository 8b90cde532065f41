"""Everything between the pure table and a screen. Commands and the menu come to a table here."""

from pitchnet_client.net.nearby import Nearby, NearbyTable
from pitchnet_client.session.driver import LinkStatus, Notice
from pitchnet_client.session.meeting import open_meet, play_on
from pitchnet_client.session.opening import (
    give_up,
    open_hall,
    open_host,
    open_join,
    open_nearby,
    open_practice,
    open_quick_match,
    open_resume,
    open_watch,
)
from pitchnet_client.session.plan import Options
from pitchnet_client.session.session import Session
from pitchnet_client.session.unfinished import UnfinishedGame, unfinished_games

__all__ = [
    "LinkStatus",
    "Nearby",
    "NearbyTable",
    "Notice",
    "Options",
    "Session",
    "UnfinishedGame",
    "give_up",
    "open_hall",
    "open_host",
    "open_join",
    "open_meet",
    "open_nearby",
    "open_practice",
    "open_quick_match",
    "open_resume",
    "open_watch",
    "play_on",
    "unfinished_games",
]
