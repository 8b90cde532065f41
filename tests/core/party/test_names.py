"""What people are called at a regular table, where a member's name is kept for that member."""

from pitchnet.party.messages import PartyGame, Roll, RollEntry
from pitchnet.party.names import shown_names
from pitchnet.rules import Rules
from pitchnet.table import Player, Snapshot, Terms
from pitchnet.table.peer.snapshot import seat_infos, with_known_names


def test_several_strangers_who_claim_a_members_name_are_told_apart():
    keys = [bytes([number]) * 32 for number in range(4)]
    member = keys[1]
    known = {member: "Ben"}
    seated = [Player(key, key, "Ben") for key in keys[:3]]
    snapshot = with_known_names(Snapshot(stage="waiting", seats=seat_infos(seated, {})), known)
    terms = Terms(Rules())
    people = tuple(RollEntry(key, "Ben", "person", 0) for key in keys)
    game = PartyGame("code", member, terms, (*keys[:3], None))
    names = shown_names(Roll(member, "code", "code", people, game, terms), snapshot, known)
    assert [names[key] for key in keys] == ["Ben (new)", "Ben", "Ben (new 2)", "Ben (new 3)"]
