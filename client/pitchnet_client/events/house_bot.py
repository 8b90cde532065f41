"""The client side of a club's house bot, which plays wherever an event seats it.

The lobby runs this as `pitchnet bot --event`, with no screen.
"""

import asyncio
import os
import sys
import threading
from contextlib import suppress
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import describe_value
from pitchnet.wire.invite import LobbyAddress
from pitchnet_client.events.attendance import Attendance, open_club
from pitchnet_client.events.questions import event_named, listed_events
from pitchnet_client.runtime.console import say
from pitchnet_client.session.plan import Options

_RETRY_SECONDS: Final = 2.0


async def play_for_club(lobby: LobbyAddress, name: str, options: Options) -> None:
    """Play in the named event until it ends, or until the club closes standard input."""
    loop = asyncio.get_running_loop()
    playing = asyncio.create_task(_play(lobby, name, options))

    def stop_when_input_closes() -> None:
        while os.read(sys.stdin.fileno(), 1024):
            pass
        with suppress(RuntimeError):  # The loop has closed already.
            loop.call_soon_threadsafe(playing.cancel)

    threading.Thread(target=stop_when_input_closes, daemon=True).start()
    try:
        await asyncio.wait([playing])
    finally:
        playing.cancel()
    if not playing.cancelled():
        playing.result()


async def _play(lobby: LobbyAddress, name: str, options: Options) -> None:
    """Follow the event, and play at each table that it calls this bot to."""
    async with open_club(lobby, options) as hall:
        event = event_named(await listed_events(hall), name)
        if event is None:
            raise PitchError(f"This lobby has no event {describe_value(name)}.")
        attendance = Attendance(hall, lobby, event.id)
        with attendance.following():
            while not attendance.is_finished:
                await attendance.until(
                    lambda: attendance.call or attendance.is_finished or hall.error
                )
                if hall.error:
                    raise hall.error
                await _sit(attendance, options)


async def _sit(attendance: Attendance, options: Options) -> None:
    """Play the game that is called, if any. After an error, wait a little before returning."""
    call = attendance.call
    if call is None:
        return
    try:
        async with attendance.seated(call, options) as visit:
            await attendance.until(lambda: attendance.is_done_at_table)
            if visit.error:
                raise visit.error
    except PitchError as error:
        say(f"House bot: {error}", sys.stderr)
        await attendance.until(lambda: attendance.call != call, _RETRY_SECONDS)
