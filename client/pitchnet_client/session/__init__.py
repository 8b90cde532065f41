"""One game, as a running client has it: the driver, and the subscribers that follow it.

`Session` joins them. The driver feeds the `Table` and announces each change. The subscribers make
automatic moves, report to the ladder and save the record.

A session is opened with the player's `Options`. It offers a screen its `LinkStatus`, and a `Notice`
for each piece of news. `unfinished_games` lists an `UnfinishedGame` for each journal on disk.
"""

from pitchnet_client.session.driver import LinkStatus, Notice
from pitchnet_client.session.plan import Options
from pitchnet_client.session.session import Session
from pitchnet_client.session.unfinished import UnfinishedGame, unfinished_games

__all__ = ["LinkStatus", "Notice", "Options", "Session", "UnfinishedGame", "unfinished_games"]
