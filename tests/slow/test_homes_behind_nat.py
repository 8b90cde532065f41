"""Four homes behind NAT play through the real transit relay, in network namespaces."""

import re

import pytest

from tests.support.clients import same_game
from tests.support.internet import PUBLIC

GUESTS = ("Benedict", "Cleopatra", "Devereux")


def survive(guests, fault):
    """Cause the fault, and see every guest lose the host, find it again and play on."""
    marks = [len(guest.err) for guest in guests]
    fault()
    for guest, mark in zip(guests, marks, strict=True):
        back = re.compile(r"link: reconnecting(?s:.*)link: relay")
        guest.wait_until(lambda guest=guest, mark=mark, back=back: back.search(guest.err, mark))
    guests[0].play_a_little()


@pytest.mark.timeout(300)
def test_a_game_outlasts_a_lost_relay_a_restart_and_a_new_address(internet):
    (first, first_machine, first_capture), (second, _, second_capture) = (
        internet.relay() for _ in range(2)
    )
    second.kill()  # So that everyone begins at the first.
    carrier = internet.public_machine()
    home = internet.behind(internet.behind(carrier, "100.64.0"))
    relays = ["--transit", first.tcp, "--transit", second.tcp]
    rules = ["--rule", "target=13", "--rule", "deal=3"]
    host = internet.sit(home, "Annabelle", "host", "--internet", *relays, *rules)
    guests = []
    for name, udp in zip(GUESTS, ("accept", "accept", "drop"), strict=True):
        machine = internet.behind(internet.public_machine(), udp=udp)
        guests.append(internet.sit(machine, name, "bot", host.invite, "--delay", "0.2"))
    for guest in guests:
        guest.wait_for("In seat")
    guests[0].play_a_little()
    second.start()

    survive(guests, lambda: first_machine.run("ip link set eth0 down"))
    survive(guests, lambda: (second.kill(), second.start()))
    move = f"ip address flush dev eth0; ip address add {PUBLIC}.200/24 dev eth0"
    survive(guests, lambda: carrier.run(move))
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
