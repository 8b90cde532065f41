"""What is remembered of the places played at, and what is said before a relay's first use."""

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
from pitchnet_client.net.addresses import is_nearby
from pitchnet_client.storage.settings import Settings, load_settings, remember

_MOST_REMEMBERED: Final = 8


def place_settings(place: MeetingPlace, settings: Settings) -> dict[str, str]:
    """Give the changes that make the next table start at the place of this one."""
    if isinstance(place, LobbyAddress):
        return {"place": "lobby", "lobby": str(place)}
    return {"place": "internet" if place else "lan" if settings.lobby else "lobby"}


def guest_settings(place: MeetingPlace, settings: Settings) -> dict[str, str]:
    """Give the changes that spare a guest from typing the address of an invite's lobby again."""
    if not (isinstance(place, LobbyAddress) and is_nearby(place.host)):
        return place_settings(place, settings)
    # This may be no more than a neighbour's own table, so it displaces no lobby and no place.
    with suppress(InviteError):
        if not is_nearby(parse_lobby(settings.lobby).host):
            return {}
    hosts_on_lan = settings.place == "lobby" and not settings.lobby
    return {"lobby": str(place), "place": "lan" if hosts_on_lan else settings.place}


def first_use_sentence(relays: Relays) -> str:
    """Say whose the new relays are and what they see. It is empty if none of them is new."""
    known = load_settings()[0].relays_explained.split()
    owners = [
        "the magic-wormhole project's public relay"
        if url == DEFAULT_RELAY
        else f"the relay of whoever runs {url}"
        for url in relays.urls
        if url not in known
    ]
    if not owners:
        return ""
    return (
        f"This game goes through {listed(owners, 'or')}, which can see the players' IP addresses "
        "and when and how much they send, but no names, cards, moves or chat."
    )


def note_explained(relays: Relays) -> None:
    urls = dict.fromkeys([*relays.urls, *load_settings()[0].relays_explained.split()])
    remember(relays_explained=" ".join(list(urls)[:_MOST_REMEMBERED]))
