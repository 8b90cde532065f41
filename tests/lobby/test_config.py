"""Reading and checking the lobby's settings from a file, variables and flags."""

import re
from pathlib import Path

import pytest

from pitchnet.rules import PRESETS
from pitchnet_lobby.cli import build_parser, main
from pitchnet_lobby.config import house_rules, load_settings, sample_config
from pitchnet_lobby.settings import LobbySettings
from tests.support.folders import ROOT

KEY = "ab" * 32


def load(*flags, **variables):
    environment = {f"PITCHNET_LOBBY_{name}": value for name, value in variables.items()}
    return load_settings(vars(build_parser().parse_args([*map(str, flags)])), environment)


@pytest.fixture
def file(tmp_path):
    def write(text, name="lobby.toml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def test_a_flag_beats_a_variable_which_beats_the_file(file):
    config = file('port = 1\nname = "File"\nmotd = "File"\ndata = "club"\nladder = true')
    settings = load(
        "--port", 3, "members", "--no-ladder", "list", CONFIG=str(config), PORT="2", NAME="Env"
    )
    assert settings == LobbySettings(
        port=3, name="Env", motd="File", data=str(config.parent / "club")
    )


def test_lists_and_paths_as_people_write_them():
    settings = load(
        *("--trusted-proxies", "10.1.2.3/8, ::1", "--path", "pitch/", "--membership", "Invitation"),
        HOSTS="Cards.Example.org",
        MEMBERS=f"{KEY} Ann, Sr; {KEY.upper()}",
        RULE="points=high,low,jack;target=7",
    )
    assert settings.trusted_proxies == ("10.0.0.0/8", "::1/128")
    assert (settings.path, settings.hosts) == ("/pitch", ("cards.example.org",))
    assert len(settings.members) == 2
    assert house_rules(settings).points == ("high", "low", "jack")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows(file, encoding):
    assert load("--config", file('name = "Café"\r\n', encoding=encoding)).name == "Café"


def test_a_slip_elsewhere_leaves_the_message_of_the_day_alone(file):
    motd = f"Tonight: pizza\nbring = True “friends”\n{KEY}{'.' * 35}"
    config = file(f'data: club\nmotd = """\n{motd}"""\nladder = True\n')
    assert (load("--config", config).motd, load("--config", config).ladder) == (motd, True)


def test_house_rules_from_a_preset_a_file_or_a_table(file):
    file('preset = "classic"\ntarget = 15', "house.toml")
    found = {
        house_rules(load("--config", file(text)))
        for text in (
            'rules = "classic"\nrule = ["target=15"]',
            'rules = "house.toml"',
            '[rules]\npreset = "classic"\ntarget = 15',
        )
    }
    assert [(rules.target, rules.steal) for rules in found] == [(15, PRESETS["classic"].steal)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("prot = 1", "Unknown setting 'prot'. Did you mean port?"),
        ("port = 70000", "port must be a whole number from 0 to 65535, not 70000"),
        ('bind = "192.0.2.1"', "bind: '192.0.2.1' is not an address of this machine"),
        ('metrics_bind = "192.0.2.1"\nmetrics_port = 9000', "metrics_bind: '192.0.2.1' is not"),
        ('ladder = "maybe"', "ladder must be true or false"),
        ("ladder = true", "ladder needs data"),
        ('membership = "closed"', "membership must be open or invitation"),
        ('membership = "invitation"', "nobody can come in"),
        ('members = ["Ann"]', "members: 'Ann' is not a key"),
        (f'members = ["{KEY}"]', 'needs membership = "invitation"'),
        ('trusted_proxies = ["nginx"]', "trusted_proxies: 'nginx' is not an IP address"),
        ('rules = "clasic"', "Did you mean classic?"),
        ('rules = "gone.toml"', "gone.toml): The file cannot be read"),
        ('rule = ["players=9"]', "players must be from 2 to 6"),
        ('tls_certificate = "gone.pem"', "gone.pem cannot be read"),
        ('tls_certificate = "lobby.toml"', "must be a PEM certificate"),
        ('data = "lobby.toml/club"', "cannot keep a database"),
        (f'name = "{"x" * 61}"', "name must be text of at most 60 characters"),
        ("port = 1\nPort = 2", "port is given twice"),
        ('name = "cut', "cut off"),
        ("", "The file is empty"),
        ("novelty = true\nversion = 2", "saved by a newer pitchnet"),
        (r'data = "C:\Users\club"', "Write a path with backslashes in single quotes"),
        (r'data = "C:\temp\new"', "Write a path with backslashes in single quotes"),
        (r"data = C:\club", "Write a path with backslashes in single quotes"),
        (f"name = 0x{'f' * 5000}", "not a huge number"),
        ("version = 0", "version must be 1"),
    ],
)
def test_a_wrong_setting_is_named(file, capsys, text, said):
    assert main(["check", "--config", str(file(text))]) == 1
    assert said in capsys.readouterr().err


def test_a_wrong_flag_or_variable_is_a_wrong_call(capsys, monkeypatch):
    assert main(["check", "--port", "x"]) == 2
    monkeypatch.setenv("PITCHNET_LOBBY_LADER", "1")
    assert main(["check"]) == 2
    flag, variable = capsys.readouterr().err.splitlines()
    assert flag.startswith("--port: port must be")
    assert variable.startswith("PITCHNET_LOBBY_LADER: ") and variable.endswith("mean ladder?")


def test_check_makes_nothing(command, data):
    assert "ladder:      on" in command("check", "--ladder")
    assert not Path(data).exists()


def test_the_shipped_sample_holds_every_default(file):
    assert (ROOT / "deploy/lobby.toml").read_text() == sample_config()
    uncommented = re.sub(r"(?m)^#(?=\w)", "", sample_config())
    assert re.findall(r"(?m)^(\w+) = ", uncommented) == [
        "version",
        *LobbySettings.__struct_fields__,
    ]
    assert load("--config", file(uncommented)) == LobbySettings()


def test_the_manual_states_every_setting():
    manual = (ROOT / "docs/hosting.md").read_text("utf-8")
    assert [name for name in LobbySettings.__struct_fields__ if f"`{name}`" not in manual] == []
