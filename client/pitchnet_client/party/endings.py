"""Makes two players agree on how each game that they played together ended.

While a network is split, each part can vote the other out and finish the same game in its own way.
The two logs become one again only if both players still have the game open when they next meet.
So friends who meet also offer each other the tag of each such game, a short name for its ending. A
player who is offered another ending fetches its record, and keeps it if it ranks above their own.

The members of a regular table compare all their games anyway (`regular/catch_up.py`).
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.identity import fingerprint
from pitchnet.table.charter import MAX_COMPARED_GAMES, Endings, MemberMessage, Piece, Want
from pitchnet.wording.text import listed
from pitchnet_client.history.reading import read_indexed_history
from pitchnet_client.history.records import store_record
from pitchnet_client.history.results import GameResult
from pitchnet_client.history.summary import verified_summary
from pitchnet_client.history.tally import tag_of
from pitchnet_client.regular.driver import PartyDriver, send_to
from pitchnet_client.regular.transfer import (
    CORRECTED_REMARK,
    FinishedGame,
    RecordTransfer,
    finished_games,
    short_id,
    split_tags,
)

_MAX_FETCHES: Final = 20
"""How many records are fetched from one peer in a visit, so that none can keep a client busy."""


class EndingComparison:
    """Compares the endings of this player's games with those that the others in the party hold."""

    def __init__(self, driver: PartyDriver, on_correction: Callable[[GameResult], None]) -> None:
        """Prepare to compare. `on_correction` gets each ending that replaces the player's own."""
        self._driver = driver
        self._on_correction = on_correction
        self._transfer = RecordTransfer(driver)
        self._task: asyncio.Task[None] | None = None
        self._peers: frozenset[bytes] = frozenset()
        self._games: dict[bytes, FinishedGame] = {}
        """The player's finished games by short id, the newest first."""
        self._up_to_date: set[bytes] = set()
        """The peers who have been sent the offer for `_games` as it now is."""
        self._offers: dict[bytes, list[bytes]] = {}
        """By peer, the tags in that peer's latest offer."""
        self._fetched: dict[bytes, set[bytes]] = {}
        """By peer, the tags that have been asked for. None is asked for twice."""

    def update(self, peers: frozenset[bytes]) -> None:
        """Set whom to compare with, and send an offer to each of them who lacks the latest."""
        if peers and self._task is None:
            self._task = self._driver.spawn(self._run())
        self._peers = peers
        self._up_to_date &= peers
        in_reach = self._driver.party.company.presences
        self._offers = {peer: tags for peer, tags in self._offers.items() if peer in in_reach}
        for peer in peers - self._up_to_date:
            self._up_to_date.add(peer)
            results = [game.result for game in self._games_played_with(peer).values()]
            if results:
                tags = b"".join(tag_of(result) for result in results)
                send_to(self._driver, peer, Endings(tags, ask=peer not in self._offers))

    def resync(self) -> None:
        """Make the next `update` send every offer again, since messages may have been lost."""
        self._up_to_date.clear()

    def receive(self, peer: bytes, message: MemberMessage) -> None:
        """Handle a private message from `peer`, if it is one that concerns a comparison."""
        match message:
            case Endings():
                tags = split_tags(message.games)
                if message.ask or tags != self._offers.get(peer):
                    self._up_to_date.discard(peer)
                self._offers[peer] = tags
            case Want() if peer in self._peers:
                if game := self._games_played_with(peer).get(short_id(message.game)):
                    self._transfer.serve(peer, message, game)
            case Piece():
                self._transfer.receive_piece(peer, message)

    def _games_played_with(self, peer: bytes) -> dict[bytes, FinishedGame]:
        """Return this player's latest games that `peer` played in or has offered, by short id.

        Someone who sat down late may be in only their own ending of a game.
        """
        offered_ids = {short_id(tag) for tag in self._offers.get(peer, ())}
        shared: dict[bytes, FinishedGame] = {}
        for game_id, game in self._games.items():
            is_shared = game_id in offered_ids or game.result.had_player(peer)
            if is_shared and len(shared) < MAX_COMPARED_GAMES:
                shared[game_id] = game
        return shared

    def _next_to_fetch(self) -> tuple[bytes, bytes] | None:
        """Return a peer and a tag: an ending that it offers which could overrule the player's."""
        for peer in self._peers & self._offers.keys():
            fetched = self._fetched.get(peer, set())
            if len(fetched) >= _MAX_FETCHES:
                continue
            for tag in self._offers[peer]:
                held = self._games.get(short_id(tag))
                if held is None or tag in fetched:
                    continue
                # Nothing overrules a game that needed no vote.
                if held.result.rulings and tag != tag_of(held.result):
                    return peer, tag
        return None

    async def _run(self) -> None:
        """Read the history after each game, and fetch the endings that differ, until cancelled."""
        driver = self._driver
        results_last_read: tuple[GameResult, ...] | None = None

        def has_work() -> object:
            return driver.results != results_last_read or self._next_to_fetch()

        while True:
            results_last_read = driver.results
            with suppress(PitchError, OSError):  # The game's end reports a folder that is unusable.
                history = await asyncio.to_thread(read_indexed_history, driver.key)
                self._games = finished_games(history)
            self.resync()
            if wanted := self._next_to_fetch():
                await self._fetch(*wanted)
            else:
                await driver.until(has_work)

    async def _fetch(self, peer: bytes, tag: bytes) -> None:
        """Fetch and verify a peer's record, and save it beside the player's own if it overrules."""
        self._fetched.setdefault(peer, set()).add(tag)
        key = self._driver.key
        held = self._games[short_id(tag)].result
        record = await self._transfer.download(peer, tag)
        try:
            summary = await asyncio.to_thread(verified_summary, record, key)
            result = summary.result
            if not (result and result.table == held.table and result.corrects(held)):
                return
            await asyncio.to_thread(store_record, record, summary, key, beside=True)
        except (PitchError, OSError):
            logging.getLogger(__name__).warning(
                "%s offered an ending that could not be fetched and kept", fingerprint(peer)
            )
            return
        self._on_correction(result)
        self._driver.notify(f"{CORRECTED_REMARK} {_winners_sentence(result)}")


def _winners_sentence(result: GameResult) -> str:
    if result.winner is None:
        return "Nobody won it."
    return f"{listed([name for _, name in result.sides[result.winner]])} won it."
