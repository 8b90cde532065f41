"""The table that follows a finished game. Every client works out the same one."""

import time

from msgspec.structs import replace

from pitchnet.table import Hosting, Setup
from pitchnet.wire.invite import derived_code
from pitchnet_client.session.driver import Driver


class Rematch:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    def setup(self) -> Setup:
        """People keep their seats. A program plays only one game, so a bot takes its seat."""
        log, me = self._driver.log, self._driver.key
        assert log is not None
        players, terms = log.state.roster.players, log.state.terms
        keys = tuple(player.key if player.kind == "human" else None for player in players)
        creator = log.opening.players[log.opening.creator].key
        host = creator if creator in keys else next(filter(None, keys), me)
        bot_seats = tuple(seat for seat, key in enumerate(keys) if key is None)
        hosting = Hosting(terms, int(time.time()), bot_seats, keys, auto_start=True)
        return replace(
            self._driver.plan.setup,
            code=derived_code(log.table_id),
            hosting=hosting if host == me and host in keys else None,
            watching=me not in keys,
            expected_host=host,
            expected_rules=terms.rules,
        )
