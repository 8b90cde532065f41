"""Runs the full screen: a stack of `Screen`s, of which the top one gets the keys.

    async with terminal(settings):
        choice = await show(SomeScreen())

The terminal is held for the whole block, so one screen follows another without a flicker, and
it is restored however the block ends. Ctrl-C, SIGTERM and an exception in a screen all cancel
the block; `KeyboardInterrupt`, `SystemExit` or that exception is then raised from it.
"""

import asyncio
import base64
import os
import signal
import sys
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, Final, Generic, TypeVar

from prompt_toolkit.application import run_in_terminal

from pitchnet.wording.text import clean_text
from pitchnet_client.runtime.interrupts import on_ctrl_c
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.keyboard import LAYOUT_ADVICE, as_command, is_foreign
from pitchnet_client.ui.screen.spans import wrap
from pitchnet_client.ui.screen.surface import build_application

T = TypeVar("T")
R = TypeVar("R")

MIN_WIDTH: Final = 80
MIN_HEIGHT: Final = 24
DOUBLE_PRESS_SECONDS: Final = 0.3
"""The same key again within this time, after it did something final, is a slip and is ignored."""
_KEY_REPEAT_SECONDS: Final = 0.045
"""A key that is held down repeats sooner than this."""
_THREAD_SWITCH_SECONDS: Final = 0.0005
"""Each read and write of a frame waits this long for a thinking bot to give up the interpreter."""
_DECIDING_KEYS: Final = ("enter", "space", "click", *"0123456789")
"""If one of these changes the screen, a second press of it must not land on the new screen."""
_SAVE_TITLE: Final = "\x1b[22;0t"
_RESTORE_TITLE: Final = "\x1b[23;0t"

_current: ContextVar["Terminal"] = ContextVar("terminal")


class Screen(Generic[T]):
    """The base of every page and dialog. `T` is the type of its result.

    A subclass overrides `draw` and `key`, and calls `finish` with the result that `show` returns.
    """

    title = "pitchnet"
    """The window's title while this is on top."""
    overlay = False
    """Whether it is drawn over the screen below, as a dialog is."""

    terminal: "Terminal"
    """Set while the screen is shown."""

    def takes_text(self) -> bool:
        """Return whether letters should come as they were typed, and not through `as_command`."""
        return False

    def draw(self, canvas: Canvas) -> None:
        """Draw everything. It is called after each key and click, and after `refresh`."""

    def key(self, key: str) -> None:
        """Handle a key press.

        `key` is a character, or a name: `enter`, `escape`, `space`, `tab`, `s-tab`, `backspace`,
        `delete`, `up`, `down`, `left`, `right`, `home`, `end`, `pageup`, `pagedown`, `wheel-up`,
        `c-u`, `f1` and so on.
        """

    def paste(self, text: str) -> None:
        """Handle pasted text, which comes as one clean line and never as keys."""

    async def work(self) -> None:
        """Do any background work. It starts as the screen opens, and is cancelled as it closes."""

    def finish(self, result: T) -> None:
        """Close this screen with a result."""
        self.terminal.close(self, result)

    def open(self, screen: "Screen[R]", then: Callable[[R], object] | None = None) -> None:
        """Show another screen on top from a key handler, and pass its result to `then`."""
        self.terminal.push(screen, then)

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        """Start a task that ends with the screen. An exception in it ends the program."""
        return self.terminal.spawn(self, work)

    def refresh(self, delay: float = 0) -> None:
        """Draw again, now or after this many seconds."""
        self.terminal.refresh(delay)


class Terminal:
    """The held terminal. It keeps the stack of screens, draws them, and routes input to them."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        """Assign to it to change the look at once."""
        self.app = build_application(self)
        self.failure: BaseException | None = None
        """The exception that is ending the `hold_terminal` block, once there is one."""
        self._owner = asyncio.current_task()
        self._stack: dict[Screen[Any], Callable[[Any], object] | None] = {}
        """From the bottom up, each screen and what takes its result."""
        self._tasks: dict[asyncio.Task[object], Screen[Any]] = {}
        self._drawn: list[Screen[Any]] = []
        self._timer: asyncio.TimerHandle | None = None
        self._title = ""
        self._too_small = False
        self._wrong_layout = False
        self._ignoring_repeats = False
        self._last_key = ""
        self._repeat_until = 0.0
        """Until this time, `_last_key` again counts as a double press."""

    def push(self, screen: Screen[T], then: Callable[[T], object] | None) -> None:
        """Put a screen on top and start its work. `then` is called with its result."""
        screen.terminal = self
        self._stack[screen] = then
        self.spawn(screen, screen.work())
        self._changed_screen()

    def close(self, screen: Screen[T], result: T) -> None:
        """Take a screen away, and those above it, and pass on its result."""
        then = self._stack.get(screen)
        self.remove(screen)
        if then:
            then(result)

    def remove(self, screen: Screen[Any]) -> None:
        """Take a screen away, and those above it, with no result."""
        while screen in self._stack:
            top, _ = self._stack.popitem()
            for task, owner in self._tasks.items():
                if owner is top:
                    task.cancel()
            self._changed_screen()

    def _changed_screen(self) -> None:
        if self._last_key in _DECIDING_KEYS:
            self.ignore_double_press()
        self.refresh()

    def spawn(self, screen: Screen[Any], work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        """Start a task that is cancelled when this screen closes."""
        task = asyncio.create_task(work)
        self._tasks[task] = screen
        task.add_done_callback(self._task_done)
        return task

    def _task_done(self, task: asyncio.Task[object]) -> None:
        del self._tasks[task]
        error = None if task.cancelled() else task.exception()
        if error:
            self.fail(error)
        self.refresh()

    def fail(self, error: BaseException) -> None:
        """End the `hold_terminal` block, which then raises this error. Only the first counts."""
        if self.failure is None and self._owner:
            self.failure = error
            self._owner.cancel()

    @contextmanager
    def _failing_on_error(self) -> Iterator[None]:
        """Make an exception end the program, where prompt_toolkit would print it and carry on."""
        try:
            yield
        except Exception as error:
            self.fail(error)

    def refresh(self, delay: float = 0) -> None:
        """Draw again, now or after this many seconds. Of several delays, the shortest is kept."""
        loop = asyncio.get_running_loop()
        if delay <= 0:
            self.app.invalidate()
        elif self._timer is None or self._timer.when() > loop.time() + delay:
            if self._timer:
                self._timer.cancel()
            self._timer = loop.call_later(delay, self._timer_fired)

    def _timer_fired(self) -> None:
        self._timer = None  # On Windows it may fire early, so its time cannot show that it has.
        self.app.invalidate()

    def ignore_double_press(self) -> None:
        """Drop the last key or click if it comes again at once. Call it after something final."""
        self._ignoring_repeats = True

    def ring(self) -> None:
        """Ring the bell, if the settings allow it."""
        if self.settings.bell:
            self.app.output.bell()

    def copy(self, text: str) -> None:
        """Offer text to the clipboard. A terminal may refuse, and does not say so."""
        self.app.output.write_raw(f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\x07")

    def suspend(self, *, whole_job: bool) -> None:
        """Return the terminal to the user's shell, stop, and take it again after `fg`.

        With `whole_job` the whole process group stops, as it does for Ctrl-Z.
        """
        if sys.platform != "win32":

            def stop() -> None:
                handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
                os.kill(0 if whole_job else os.getpid(), signal.SIGTSTP)
                signal.signal(signal.SIGTSTP, handler)

            run_in_terminal(stop)

    def reclaim(self) -> None:
        """Set the terminal's modes again, which a shell resets after a stop that was not caught."""
        if self.app.is_running:
            self.app.input.raw_mode().__enter__()  # The application restores the modes as it ends.
            self.app.renderer.clear()
            self.refresh()

    # The methods of `ScreenProgram`, which `surface.py` calls

    def paint(self, canvas: Canvas) -> None:
        """Draw one frame: the topmost full screen, and any dialogs over it."""
        self._too_small = canvas.width < MIN_WIDTH or canvas.height < MIN_HEIGHT
        if self._too_small:
            _draw_too_small(canvas)
            return
        # Between two screens the last one stays, and so it does under a dialog that follows it.
        self._drawn = [screen for screen in self._drawn if not screen.overlay]
        for screen in self._stack:
            self._drawn = [*self._drawn, screen] if screen.overlay else [screen]
        with self._failing_on_error():
            for screen in self._drawn:
                if screen.overlay:
                    canvas.fade()
                screen.draw(canvas)
            if self._wrong_layout:
                canvas.part(0, canvas.height - 1).filled().write(1, 0, LAYOUT_ADVICE, "warn")
            if self._drawn and self._drawn[0].title != self._title:
                self._title = self._drawn[0].title
                self.app.output.set_title(clean_text(self._title))

    @property
    def _top(self) -> Screen[Any]:
        return next(reversed(self._stack))

    def press(self, key: str) -> None:
        """Handle Ctrl-C, Ctrl-Z and Ctrl-L, and pass any other key to the top screen."""
        if key in ("c-c", "<sigint>"):
            self.fail(KeyboardInterrupt())
        elif key == "c-z":
            self.suspend(whole_job=True)
        elif key == "c-l":
            self.app.renderer.clear()
        elif self._accepts(key):
            top = self._top
            key = key if top.takes_text() else as_command(key)
            self._wrong_layout = is_foreign(key) and not top.takes_text()
            with self._failing_on_error():
                top.key(key)

    def paste(self, text: str) -> None:
        """Pass pasted text to the top screen, as one clean line."""
        if self._accepts("paste"):
            with self._failing_on_error():
                self._top.paste(clean_text(text, 1000))

    def click(self, action: Callable[[], object]) -> None:
        """Run the action of what was clicked, unless the top screen has yet to be drawn."""
        if self._accepts("click") and self._drawn[-1:] == [self._top]:
            with self._failing_on_error():
                action()

    def _accepts(self, key: str) -> bool:
        """Note a key, click or paste, and return whether a screen should get it."""
        now = time.monotonic()
        is_repeat = key == self._last_key and now < self._repeat_until
        if not is_repeat:
            self._ignoring_repeats = False
        # A key that is held down stays ignored, but one that is tapped again and again does not.
        seconds = _KEY_REPEAT_SECONDS if self._ignoring_repeats else DOUBLE_PRESS_SECONDS
        self._last_key = key
        self._repeat_until = max(self._repeat_until, now + seconds)
        return bool(self._stack) and not (self._ignoring_repeats or self._too_small or self.failure)


def _draw_too_small(canvas: Canvas) -> None:
    lines = wrap(
        f"This window is too small: {canvas.width} by {canvas.height}. "
        f"Make it at least {MIN_WIDTH} by {MIN_HEIGHT}, or use --plain. Ctrl-C quits.",
        min(canvas.width, 44),
    )
    for y, line in enumerate(lines, start=max(0, (canvas.height - len(lines)) // 2)):
        canvas.write_centred(y, line)


@asynccontextmanager
async def hold_terminal(settings: Settings) -> AsyncIterator[Terminal]:
    """Take over the terminal for the length of the block. A nested block shares the outer one's."""
    if held := _current.get(None):
        yield held
        return
    shell = Terminal(settings)
    token = _current.set(shell)
    try:
        with _catching_signals(shell):
            async with _running(shell):
                yield shell
    except asyncio.CancelledError:
        if shell.failure is None:
            raise
    finally:
        _current.reset(token)
    if shell.failure:
        if task := asyncio.current_task():
            task.uncancel()
        raise shell.failure


@contextmanager
def _catching_signals(shell: Terminal) -> Iterator[None]:
    """End the block cleanly on a signal to stop, and handle the shell's job control."""
    loop = asyncio.get_running_loop()

    def stop(number: int, _: object) -> None:
        loop.call_soon_threadsafe(shell.fail, SystemExit(128 + number))

    names = ("SIGTERM", "SIGHUP", "SIGQUIT")
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {number: signal.signal(number, stop) for number in numbers}
    if sys.platform != "win32":
        suspend = partial(shell.suspend, whole_job=False)
        jobs: dict[int, Callable[[], None]] = {
            signal.SIGTSTP: suspend,
            signal.SIGCONT: shell.reclaim,
        }
        for job_signal in jobs:
            before[job_signal] = signal.signal(
                job_signal, lambda number, _: loop.call_soon_threadsafe(jobs[number])
            )
    try:
        with on_ctrl_c(partial(loop.call_soon_threadsafe, shell.fail, KeyboardInterrupt())):
            yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@asynccontextmanager
async def _running(shell: Terminal) -> AsyncIterator[None]:
    """Run the prompt_toolkit application for the length of the block."""
    app = shell.app
    started = asyncio.Event()

    async def run() -> None:
        try:
            await app.run_async(started.set, set_exception_handler=False, handle_sigint=False)
        except (EOFError, OSError):
            shell.fail(SystemExit(1))  # The terminal has gone.
        except Exception as error:
            shell.fail(error)

    switch_seconds = sys.getswitchinterval()
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    app.output.write_raw(_SAVE_TITLE)
    task = asyncio.create_task(run())
    try:
        await started.wait()
        yield
    finally:
        sys.setswitchinterval(switch_seconds)
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
        with suppress(OSError):
            app.output.clear_title()
            app.output.write_raw(_RESTORE_TITLE)
            app.output.flush()


async def show(screen: Screen[T]) -> T:
    """Put a screen on top until it finishes, and return its result. It needs `hold_terminal`."""
    shell = _current.get()
    result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
    shell.push(screen, lambda value: None if result.done() else result.set_result(value))
    try:
        return await result
    finally:
        shell.remove(screen)
