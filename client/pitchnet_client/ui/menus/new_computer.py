"""The page that says how to stay the same player on another computer."""

from pitchnet_client.storage.home import home_path
from pitchnet_client.ui.controls.dialogs import Dialogs


async def explain_new_computer(dialogs: Dialogs) -> None:
    """Show which folder to copy to a new computer, and what to do if the old one is lost."""
    paragraphs = [
        "The others know you by your key, identity.key. It is in this folder, with your tables "
        "and your history:",
        str(home_path()),
        "",
        "Close pitchnet on both computers, and copy that folder over the one that this page names "
        "on the new computer. Show the key to nobody.",
        "",
        "If the old computer is lost, come by invite and play one game. Anyone at your regular "
        "table can then choose Tables and Same player, and you have one line in the tally again.",
    ]
    await dialogs.tell("On a new computer", paragraphs)
