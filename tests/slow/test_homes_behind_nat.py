"""Four homes behind NAT play through the real transit relay, in network namespaces."""

import re

import pytest

from tests.support.clients import same_game
from tests.support.internet import PUBLIC

GUESTS = ("Benedict", "Cleopatra", "Devereux")
FOUND_AGAIN = re.compile(r"link: reconnecting(?s:.*)link: relay")


def survive(guests, fault, cut_off):
    """Cause the fault, see so many guests lose their link and find one, and all finish a hand."""
    marks = {guest: len(guest.err) for guest in guests}
    fault()

    def have_come_back():
        back = [guest for guest in guests if FOUND_AGAIN.search(guest.err, marks[guest])]
        return len(back) >= cut_off

    guests[0].wait_until(have_come_back)
    # A link may lead to only a part of the party, but no hand ends without all four.
    hands = max(guest.err.count("After hand") for guest in guests)
    for guest in guests:
        guest.wait_for(f"After hand {hands + 1}:")


@pytest.mark.timeout(300)
def test_a_game_outlasts_a_new_address_a_lost_relay_and_a_restart(internet):
    (first, first_machine, first_capture), (second, _, second_capture) = (
        internet.relay() for _ in range(2)
    )
    second.kill()  # So that everyone begins at the first.
    carrier = internet.public_machine()
    home = internet.behind(internet.behind(carrier, "100.64.0"))
    relays = ["--transit", first.tcp, "--transit", second.tcp]
    rules = ["--rule", "target=17", "--rule", "deal=3"]
    host = internet.sit(home, "Annabelle", "host", "--internet", *relays, *rules)
    guests = []
    for name, udp in zip(GUESTS, ("accept", "accept", "drop"), strict=True):
        machine = internet.behind(internet.public_machine(), udp=udp)
        guests.append(internet.sit(machine, name, "bot", host.invite, "--delay", "0.2"))
    for guest in guests:
        guest.wait_for("In seat")
    guests[0].play_a_little()

    move = f"ip address flush dev eth0; ip address add {PUBLIC}.200/24 dev eth0"
    survive(guests, lambda: carrier.run(move), cut_off=3)
    second.start()
    # A guest may be the host by now, and a host waits at both relays.
    survive(guests, lambda: first_machine.run("ip link set eth0 down"), cut_off=2)
    survive(guests, lambda: (second.kill(), second.start()), cut_off=3)
    same_game(player.exit(seconds=150).record for player in (host, *guests))

    packets, record = (
        first_capture.read_bytes() + second_capture.read_bytes(),
        host.record.read_bytes(),
    )
    assert b"please relay" in packets and len(packets) > len(record)
    words = host.invite.partition("@")[0]
    for secret in ("Annabelle", *GUESTS, words, words.replace("-", " "), "payload"):
        assert secret.encode() not in packets
    pieces = (record[start : start + 16] for start in range(0, len(record) - 16, 16))
    assert not [piece for piece in pieces if len(set(piece)) > 8 and piece in packets]
