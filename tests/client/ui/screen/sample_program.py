"""A small program made of the toolkit's parts, for the tests of the shell."""

import asyncio
import sys

from pitchnet.errors import PitchError
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.screen.boxes import ChoiceBox, InputBox, TextBox
from pitchnet_client.ui.screen.shell import Screen, hold_terminal, show
from pitchnet_client.ui.screen.widgets import Choices, draw_page


def no_blank(text):
    if not text:
        raise PitchError("Type something.")


async def fail_later():
    raise ValueError("from a task")


class Sample(Screen):
    title = "Sample title"

    def __init__(self, name):
        self.name, self.told, self.broken = name, [], False
        self.choices = Choices(["First", "Second", "Third"], self.finish)

    def draw(self, canvas):
        if self.broken:
            raise ValueError("from drawing")
        size = f"{canvas.width}x{canvas.height}"
        body = draw_page(canvas, self.name, [("n", "notice"), ("q", "quit")], self.key, size).box()
        self.choices.draw(body.part(0, 0, 20, 3))
        body.write(0, 4, [("hearts", "A♥"), " ", ("card diamonds", "K♦"), " 山田 שלום 7"])
        body.write(0, body.height - 1, f"told {self.told}")

    def key(self, key):
        dialogs = {
            "n": TextBox("Long", [f"line {n}" for n in range(60)]),
            "a": ChoiceBox("Sure?", "Really?", [("No", False), ("Yes", True)]),
            "p": InputBox("Name", "Who?", check=no_blank),
        }
        if key in dialogs:
            self.open(dialogs[key], self.told.append)
        elif key == "k":
            raise ValueError("from a key")
        elif key == "t":
            self.spawn(fail_later())
        elif key == "q":
            self.finish(None)
        self.broken = key == "d"
        self.choices.key(key)


async def main():
    async with hold_terminal(Settings(ascii="ascii" in sys.argv, four_colour="four" in sys.argv)):
        picks = []
        while (pick := await show(Sample(f"Picked {picks}"))) is not None:
            picks.append(pick)


if __name__ == "__main__":
    try:
        asyncio.run(main())
    except KeyboardInterrupt:
        sys.exit(130)
