"""The line that a club sends out takes the invited name, and opens the club's lobby screen."""

import pytest

from pitchnet_client.storage.settings import load_settings
from pitchnet_lobby.cli import main
from tests.support.clients import LOOPBACK
from tests.support.lobby import LobbyProcess
from tests.support.terminal import Terminal


@pytest.mark.parametrize("command", [[], ["join"]], ids=["as printed", "as it used to be"])
def test_a_code_opens_the_club_under_the_invited_name(command, home, tmp_path, capsys):
    club = ["--data", str(tmp_path / "club"), "--membership", "invitation"]
    assert main(["members", "invite", "Zoë Adams", *club]) == 0
    code = capsys.readouterr().out.strip()
    with LobbyProcess(*club, "--motd", "Tuesdays at seven.") as lobby:
        line = [*command, "--lobby", lobby.url, "--member-code", code, *LOOPBACK]
        with Terminal(*line, home=home) as terminal:
            terminal.wait_for("Tuesdays at seven.")
            terminal.wait_for("Zoë Adams")
    assert load_settings()[0].name == "Zoë Adams"
