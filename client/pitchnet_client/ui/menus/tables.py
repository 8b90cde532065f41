"""What the menus share in order to take the player to a table or into a lobby."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import TypeAlias, TypeVar

from msgspec.structs import replace

from pitchnet.wire.greeting import RefusalCode, RefusedError
from pitchnet.wire.invite import (
    InviteError,
    LobbyAddress,
    MeetingPlace,
    Relays,
    parse_lobby,
)
from pitchnet_client.party import Visit, visiting
from pitchnet_client.party.requests import VisitRequest
from pitchnet_client.session import Options, Session
from pitchnet_client.storage.settings import Settings, load_settings, remember
from pitchnet_client.ui.controls.dialogs import Dialogs, Menu, MenuItem
from pitchnet_client.ui.controls.status import notice_words
from pitchnet_client.ui.menus.seating import say_invite, show_games
from pitchnet_client.venues.places import note_privacy_notice_shown, privacy_notice_for

T = TypeVar("T")
ShowProgress: TypeAlias = Callable[[str], None]
"""Shows a line of progress to a player who is waiting."""
Connect: TypeAlias = Callable[[Options, ShowProgress], AbstractAsyncContextManager[T]]
"""Returns a context manager that connects to something: a table's visit, or a lobby's hall."""


class TableLauncher:
    """Takes the player from a menu to a table or a lobby, and keeps the settings that they use.

    One is passed to every menu that can lead to a game. It asks whatever must be asked on the way,
    such as a lobby's address or a member code. `options_for` combines the command line's flags
    with the current settings.
    """

    def __init__(self, dialogs: Dialogs, options_for: Callable[[Settings], Options]) -> None:
        self.dialogs = dialogs
        self._options_for = options_for
        self._member_code = ""
        """The code that the player typed when a club asked for one."""

    @property
    def options(self) -> Options:
        """The options for a visit, from the flags and the settings as they now stand."""
        settings = self.dialogs.settings
        options = self._options_for(settings)
        return replace(
            options,
            level=settings.level,
            member_code=self._member_code or options.member_code,
            explain=lambda sentence: False,  # Nothing may be printed over a menu.
        )

    @property
    def lobby(self) -> LobbyAddress | None:
        """The address of the lobby that was used last, if there is one."""
        try:
            return parse_lobby(self.dialogs.settings.lobby)
        except InviteError:
            return None

    def remember(self, **changes: object) -> None:
        """Change these settings for the rest of this run, and save them for the next."""
        self.dialogs.apply_settings(replace(self.dialogs.settings, **changes))
        remember(**changes)

    async def ask_lobby(self, preface: str = "", typed: str | None = None) -> LobbyAddress | None:
        """Ask for a lobby's address, and return None if the player gives none.

        `preface` is shown before the question. The answer starts as `typed`, or the last lobby.
        """
        question = (
            f"{preface}A lobby is a server that a club or a friend runs with pitchnet-lobby. "
            "Its address, such as cards.example.org or 192.168.1.5:7424:"
        )
        suggested = typed or self.dialogs.settings.lobby
        answer = await self.dialogs.ask("Lobby", question, suggested, parse_lobby)
        return parse_lobby(answer) if answer else None

    async def confirm_relays(self, place: MeetingPlace) -> bool:
        """Before a transit relay's first use, say whose it is and what it sees, and ask to go on.

        Return False if the player declines. Any other place needs no question, and gives True.
        """
        if not isinstance(place, Relays):
            return True
        relays = self.options.relays_or_default(place)
        privacy_notice = privacy_notice_for(relays)
        if not privacy_notice:
            return True
        answers = [MenuItem("Go on", True), MenuItem("Go back", False)]
        if not await self.dialogs.pick(Menu("Over the internet", answers, [privacy_notice])):
            return False
        note_privacy_notice_shown(relays)
        return True

    @asynccontextmanager
    async def connected(self, heading: str, connect: Connect[T]) -> AsyncIterator[T | None]:
        """Connect while a waiting page is shown, and yield the connection until the block ends.

        Yield None if the player gives up. If a club admits only members, ask for a member code
        and try again.
        """
        async with AsyncExitStack() as stack:

            async def enter(show_progress: ShowProgress) -> T:
                return await stack.enter_async_context(connect(self.options, show_progress))

            connection = None
            while True:
                try:
                    connection = await self.dialogs.wait(heading, enter)
                    break
                except RefusedError as error:
                    if error.refused.reason != RefusalCode.NOT_A_MEMBER:
                        raise
                    question = f"{error}\n\nYour member code:"
                code = await self.dialogs.ask("Members only", question)
                if not code:
                    break
                self._member_code = code
            yield connection

    async def sit(self, heading: str, request: VisitRequest) -> None:
        """Go to the table that `request` asks for, and show its games until the player leaves.

        `heading` is the title of the page that is shown while connecting.
        """
        await self.sit_using(heading, lambda options, _: visiting(request, options))

    async def sit_using(self, heading: str, connect: Connect[Visit]) -> None:
        """Do as `show_games` does, but let `connect` open the visit."""
        settings = self.dialogs.settings
        name_before = _stored_name()
        async with self.connected(heading, connect) as visit:
            if visit is None:
                return
            say_invite(visit, settings)
            await show_games(visit, settings)
            visit.leave()
            last = visit.session
            # The player can change the pace at the table, and their name in the waiting room.
            self.dialogs.apply_settings(replace(self.dialogs.settings, pace=last.mover.pace))
            name_now = _stored_name()
            if name_now != name_before:
                self.remember(name=name_now)
            if last.end.owes_others:
                await self._send_end_of_game(last)

    async def _send_end_of_game(self, session: Session) -> None:
        """Wait until the others have the game's end, and show any notices that came meanwhile."""
        notices_shown = len(session.notices)
        await self.dialogs.wait("Sending the end of the game", lambda _: session.end.linger())
        news = [notice_words(notice) for notice in session.notices[notices_shown:]]
        if news:
            await self.dialogs.tell("The end of the game", news)


def _stored_name() -> str:
    settings, _ = load_settings()
    return settings.name
