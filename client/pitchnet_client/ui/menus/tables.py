"""From the menu to a table: against bots, by invite, nearby, or back to an unfinished game."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Literal, TypeAlias, TypeVar

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.rules import rules_title
from pitchnet.wire.greeting import RefusalCode, RefusedError
from pitchnet.wire.invite import (
    Invite,
    InviteError,
    LobbyAddress,
    MeetingPlace,
    Relays,
    parse_invite,
    parse_lobby,
)
from pitchnet.wording.text import counted, listed
from pitchnet_client.history.report import when
from pitchnet_client.net.nearby import Nearby
from pitchnet_client.party import Visit, give_up, visiting
from pitchnet_client.party.looking import open_nearby
from pitchnet_client.party.requests import Join, Practice, Resume, VisitRequest, Watch
from pitchnet_client.session import Options, UnfinishedGame, unfinished_games
from pitchnet_client.storage.settings import Settings, load_settings, remember
from pitchnet_client.ui.controls.dialogs import Deed, Dialogs, Menu, MenuItem
from pitchnet_client.ui.controls.status import notice_words
from pitchnet_client.ui.menus.rules_editor import edit_rules
from pitchnet_client.ui.menus.seating import say_invite, sit
from pitchnet_client.venues.places import first_use_sentence, guest_settings, note_explained

T = TypeVar("T")
Report: TypeAlias = Callable[[str], None]
Opener: TypeAlias = Callable[[Options, Report], AbstractAsyncContextManager[T]]
Way: TypeAlias = Callable[[Invite], VisitRequest]
"""To join, or to watch."""


class Tables:
    def __init__(self, dialogs: Dialogs, options_for: Callable[[Settings], Options]) -> None:
        self.dialogs = dialogs
        self._options_for = options_for
        self._member_code = ""

    @property
    def options(self) -> Options:
        settings = self.dialogs.settings
        options = self._options_for(settings)
        return replace(
            options,
            level=settings.level,
            member_code=self._member_code or options.member_code,
            explain=lambda sentence: False,
        )

    @property
    def lobby(self) -> LobbyAddress | None:
        """The one used last."""
        try:
            return parse_lobby(self.dialogs.settings.lobby)
        except InviteError:
            return None

    def keep(self, **used: object) -> None:
        self.dialogs.restyle(replace(self.dialogs.settings, **used))
        remember(**used)

    async def choose_rules(self) -> None:
        self.keep(rules=await edit_rules(self.dialogs, self.dialogs.settings.rules))

    async def ask_lobby(self, preface: str = "", typed: str | None = None) -> LobbyAddress | None:
        question = (
            f"{preface}A lobby is a server that a club or a friend runs with pitchnet-lobby. "
            "Its address, such as cards.example.org or 192.168.1.5:7424:"
        )
        typed = typed or self.dialogs.settings.lobby
        typed = await self.dialogs.ask("Lobby", question, typed, parse_lobby)
        return parse_lobby(typed) if typed else None

    async def agrees_to(self, place: MeetingPlace) -> bool:
        """Before a relay is first used, say whose it is and what it sees, and ask to go on."""
        if not isinstance(place, Relays):
            return True
        relays = self.options.complete(place)
        if sentence := first_use_sentence(relays):
            menu = Menu(
                "Over the internet",
                [MenuItem("Go on", True), MenuItem("Go back", False)],
                [sentence],
            )
            if not await self.dialogs.pick(menu):
                return False
            note_explained(relays)
        return True

    @asynccontextmanager
    async def entered(self, heading: str, opener: Opener[T]) -> AsyncIterator[T | None]:
        """None if the player gives up. A club that wants a member code is given one."""
        async with AsyncExitStack() as stack:

            async def enter(report: Report) -> T:
                return await stack.enter_async_context(opener(self.options, report))

            while True:
                try:
                    opened = await self.dialogs.wait(heading, enter)
                    break
                except RefusedError as error:
                    if error.refused.reason != RefusalCode.NOT_A_MEMBER:
                        raise
                    question = f"{error}\n\nYour member code:"
                if not (code := await self.dialogs.ask("Members only", question)):
                    opened = None
                    break
                self._member_code = code
            yield opened

    async def sit(self, heading: str, request: VisitRequest) -> None:
        await self.sit_by(heading, lambda options, _: visiting(request, options))

    async def sit_by(self, heading: str, opener: Opener[Visit]) -> None:
        settings, old_name = self.dialogs.settings, load_settings()[0].name
        async with self.entered(heading, opener) as visit:
            if visit is None:
                return
            say_invite(visit, settings)
            await sit(visit, settings)
            visit.leave()
            last = visit.session
            self.dialogs.restyle(replace(self.dialogs.settings, pace=last.mover.pace))
            if (name := load_settings()[0].name) != old_name:  # Changed in the waiting room.
                self.keep(name=name)
            if last.end.owes_others:
                told = len(last.notices)
                await self.dialogs.wait("Sending the end of the game", lambda _: last.end.linger())
                if news := [*map(notice_words, last.notices[told:])]:
                    await self.dialogs.tell("The end of the game", news)

    async def practise(self) -> None:
        rules = self.dialogs.settings.rules
        self.keep(rules=rules)
        await self.sit("Dealing", Practice(rules))

    async def find(self, heading: Literal["Join", "Watch"]) -> None:
        way: Way = Join if heading == "Join" else Watch
        async with AsyncExitStack() as stack:
            nearby, warning = Nearby(), ""
            try:
                nearby = await stack.enter_async_context(open_nearby(self.options))
            except PitchError as error:
                warning = str(error)
            menu = partial(self._nearby_menu, heading, nearby, warning)
            picked = await self.dialogs.choose(menu, nearby.changed)
        if picked and (invite := picked.value):
            await self.sit(heading, way(invite))
        elif picked:
            await self.by_invite(heading, way, self.lobby)

    def _nearby_menu(self, heading: str, nearby: Nearby, warning: str) -> Menu[Invite | None]:
        items: list[MenuItem[Invite | None]] = [
            MenuItem("Type an invite", None, "as the host gave it to you", key="i")
        ]
        items += [
            MenuItem(
                f"{table.host}'s table",
                table.invite,
                f"{table.rules}, {seats_left(table.free_seats, table.started)}",
                str(table.invite),
                id=str(table.invite),
            )
            for table in nearby.tables
        ]
        looking = "Tables on this network are listed as they are found."
        intro = looking if self.options.discovery else "Looking for tables nearby is turned off."
        return Menu(heading, items, [intro], warning)

    async def by_invite(self, heading: str, way: Way, lobby: LobbyAddress | None) -> None:
        """After a refusal the invite is offered again, to be corrected."""
        asking = "The host's five words, or an invite such as maple-otter-42@cards.example.org:"
        read, question, typed = partial(parse_invite, lobby=lobby), asking, ""
        seated = False

        @asynccontextmanager
        async def opener(options: Options, _: Report) -> AsyncIterator[Visit]:
            nonlocal seated
            async with visiting(way(invite := read(typed)), options) as visit:
                self.keep(**guest_settings(invite.lobby, self.dialogs.settings))
                try:
                    yield visit
                finally:
                    seated = visit.session.snapshot.terms is not None

        while typed := await self.dialogs.ask(heading, question, typed, read) or "":
            try:
                if await self.agrees_to(read(typed).lobby):
                    return await self.sit_by(heading, opener)
            except PitchError as error:
                if seated:
                    raise
                question = f"{error}\n\n{asking}"
        return None

    async def resume(self) -> None:
        while games := unfinished_games():
            picked = await self.dialogs.pick(self._resume_menu(games))
            if picked is None or await picked():
                return

    def _resume_menu(self, games: list[UnfinishedGame]) -> Menu[Deed]:
        items: list[MenuItem[Deed]] = [
            _game_item(game, partial(self._resume, game)) for game in games
        ]
        abandon = partial(self._abandon, games)
        return Menu(
            "Resume", [*items, MenuItem("Abandon a game", abandon, "leave it for good", key="a")]
        )

    async def _resume(self, game: UnfinishedGame) -> bool:
        if game.problem:
            raise PitchError(game.problem)
        await self.sit("Resume", Resume(game))
        return True

    async def _abandon(self, games: list[UnfinishedGame]) -> None:
        intro = ["The game that you pick cannot be resumed. What was played stays in your history."]
        menu = Menu("Abandon a game", [_game_item(game, game) for game in games], intro)
        if game := await self.dialogs.pick(menu):
            await self.dialogs.wait("Abandon a game", lambda _: give_up(game, self.options))


def seats_left(free: int, started: bool) -> str:
    if started:
        return "playing"
    return f"{counted(free, 'seat')} free" if free else "full"


def _game_item(game: UnfinishedGame, value: T) -> MenuItem[T]:
    players = listed(game.names) if game.started else "not started"
    note = (
        "open in another window" if game.in_use else "cannot be read" if game.problem else players
    )
    rules = rules_title(game.rules) if game.rules else "A table"
    about = game.problem or f"{rules}, {f'at {game.invite}' if game.invite else 'against bots'}"
    return MenuItem(when(int(game.saved_at)), value, note, about, id=game.code)
