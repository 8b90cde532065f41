"""What the settings remember about the places at which the player has played.

They hold the kind of place and the lobby to offer next time, and the transit relays whose privacy
notice has been shown.
"""

from contextlib import suppress
from typing import Final

from pitchnet.wire.invite import (
    DEFAULT_RELAY,
    InviteError,
    LobbyAddress,
    MeetingPlace,
    Relays,
    parse_lobby,
)
from pitchnet.wording.text import listed
from pitchnet_client.net.addresses import is_local_host
from pitchnet_client.storage.settings import Settings, load_settings, remember

_MAX_REMEMBERED_RELAYS: Final = 8


def place_settings(place: MeetingPlace, settings: Settings) -> dict[str, str]:
    """Return the settings to save after hosting, so that the next table opens at the same place."""
    if isinstance(place, LobbyAddress):
        return {"place": "lobby", "lobby": str(place)}
    if place:
        return {"place": "internet"}
    # With no lobby set, the default place of "lobby" already means the LAN.
    return {"place": "lan" if settings.lobby else "lobby"}


def guest_settings(place: MeetingPlace, settings: Settings) -> dict[str, str]:
    """Return the settings to save after joining, so that the lobby need not be typed again."""
    if not (isinstance(place, LobbyAddress) and is_local_host(place.host)):
        return place_settings(place, settings)
    # This may be no more than a neighbour's own table, so it displaces no lobby and no place.
    with suppress(InviteError):
        if not is_local_host(parse_lobby(settings.lobby).host):
            return {}
    hosts_on_lan = settings.place == "lobby" and not settings.lobby
    return {"lobby": str(place), "place": "lan" if hosts_on_lan else settings.place}


def privacy_notice_for(relays: Relays) -> str:
    """Return the privacy notice for relays that the player has not yet used, or "" if none is new.

    It says whose the relays are, and what they can see.
    """
    explained = _explained_urls()
    owners = [_describe_relay(url) for url in relays.urls if url not in explained]
    if not owners:
        return ""
    return (
        f"This game goes through {listed(owners, 'or')}, which can see the players' IP addresses "
        "and when and how much they send, but no names, cards, moves or chat."
    )


def note_privacy_notice_shown(relays: Relays) -> None:
    """Save in the settings that these relays' privacy notice has been shown."""
    newest_first = list(dict.fromkeys([*relays.urls, *_explained_urls()]))
    remember(relays_explained=" ".join(newest_first[:_MAX_REMEMBERED_RELAYS]))


def _explained_urls() -> list[str]:
    settings, _ = load_settings()
    return settings.relays_explained.split()


def _describe_relay(url: str) -> str:
    if url == DEFAULT_RELAY:
        return "the magic-wormhole project's public relay"
    return f"the relay of whoever runs {url}"
