"""Nobody hosts a party, removes anyone from it or talks in it without the right to."""

import msgspec
import pytest
from msgspec import inspect
from msgspec.structs import replace

from pitchnet.errors import IllegalActionError
from pitchnet.party.messages import Envelope, PartyMessage, PartyRefusal, Said
from pitchnet.party.party import REFUSALS
from pitchnet.table import Terms
from tests.fuzz.inputs import nearly, sample
from tests.support.hostile_text import HOSTILE, assert_harmless
from tests.support.parties import INVITE, Gathering
from tests.support.tables import SHORT

NEW_INVITE = "another-invite-17"


def outsider(gathering, kind):
    if kind == "stranger":
        return gathering.arrive(invite="a-wrong-guess-11")
    if kind == "watcher":
        return gathering.arrive("watcher")
    removed = gathering.arrive()
    gathering[0].remove(removed.key, NEW_INVITE)
    gathering.settle()
    return removed


def said(gathering, author, text, readers, signer=None, line_id=b"12345678"):
    to = tuple(reader.key for reader in readers)
    identity = gathering.identities[(signer or author).key]
    signature = identity.sign("chat", INVITE.encode(), line_id, text.encode(), *to)
    return Said(author.key, line_id, text, to, signature)


def texts(party):
    return [line.text for line in party.chat.lines]


# Hosting


@pytest.mark.parametrize("kind", ["stranger", "watcher", "removed"])
def test_no_outsider_becomes_host_even_when_the_host_has_gone(kind):
    gathering = Gathering()
    ann, ben, cleo = gathering.parties
    liar = outsider(gathering, kind)
    gathering.claim_to_host(liar, ann.roll)
    assert gathering.hosts(ann, ben, cleo) == {"Ann"}
    gathering.kill(ann)
    gathering.wait(3)
    assert gathering.hosts(ben, cleo) == {"Ben"}


def test_a_guest_neither_deposes_the_host_nor_jumps_the_line():
    gathering = Gathering(4)
    ann, ben, cleo, dev = gathering.parties
    gathering.claim_to_host(dev, ann.roll)
    gathering.wait(10)
    assert gathering.hosts(ann, ben, cleo) == {"Ann"}
    gathering.kill(ann)
    gathering.wait(10)
    assert gathering.hosts(ben, cleo) == {"Ben"}


def test_a_guest_who_comes_back_is_not_kept_by_a_false_host_who_spoke_first():
    gathering = Gathering(4)
    ann, ben, cleo, dev = gathering.parties
    gathering.claim_to_host(dev, ann.roll)
    claim = ben.company.presences[dev.key]
    gathering.kill(ben)
    ben = gathering.resumed(ben)
    gathering.parties.append(ben)
    gathering.forge(dev, ben, claim)
    ben.drain()
    gathering.wait(10)
    assert gathering.hosts(ann, ben, cleo) == {"Ann"}


def test_a_newcomer_follows_the_host_whom_the_others_follow():
    gathering = Gathering()
    ann, _, cleo = gathering.parties
    gathering.claim_to_host(cleo, ann.roll)
    dev = gathering.make("Dev", invite=INVITE)
    gathering.parties.append(dev)
    gathering.forge(cleo, dev, ann.company.presences[cleo.key])
    dev.drain()
    gathering.wait(10)
    assert gathering.hosts(ann, dev) == {"Ann"}


def test_a_guest_cannot_say_that_the_hosts_game_has_started_under_other_terms():
    gathering = Gathering()
    ann, ben, _ = gathering.parties
    called = ann.roll.game
    false = replace(called, creator=ben.key, seats=(ben.key, b""), stage="over", seated=True)
    gathering.forge(ben, ann, replace(ann.company.presences[ben.key], number=2**30, game=false))
    gathering.settle()
    assert ann.roll.game == called


# Removing


def test_only_the_host_removes_anyone_or_sets_the_rules():
    ann, ben, _ = Gathering().parties
    for attempt in (lambda: ben.remove(ann.key, NEW_INVITE), lambda: ben.set_terms(Terms(SHORT))):
        with pytest.raises(IllegalActionError, match="Only the host"):
            attempt()


@pytest.mark.parametrize("has_host", [True, False])
@pytest.mark.parametrize("kind", ["guest", "stranger", "watcher"])
def test_nobody_goes_at_the_word_of_one_who_is_not_the_host(kind, has_host):
    gathering = Gathering()
    liar = gathering.arrive() if kind == "guest" else outsider(gathering, kind)
    if not has_host:
        gathering.kill(gathering[0])
    for party in gathering.parties[:-1]:
        gathering.forge(liar, party, PartyRefusal(party._run, "removed"))
        assert party.refusal == ""


def test_a_guests_own_roll_removes_nobody():
    gathering = Gathering()
    ann, ben, cleo = gathering.parties
    gathering.claim_to_host(cleo, replace(ann.roll, removed=(ben.key,), invite=NEW_INVITE))
    assert (ann.roll.removed, ben.roll.invite, ben.refusal) == ((), INVITE, "")


def test_the_host_cannot_send_a_player_away_from_a_rated_game():
    gathering = Gathering(2)
    ann, ben = gathering.parties
    rated = Terms(SHORT, referee=bytes(32))
    ben.follow(
        replace(ann.roll.game, terms=rated, stage="playing", seats=(ann.key, ben.key), seated=True)
    )
    gathering.forge(ann, ben, PartyRefusal(ben._run, "removed"))
    assert ben.refusal == ""


def test_a_removed_person_comes_back_neither_as_themselves_nor_under_a_new_key():
    gathering = Gathering()
    removed = outsider(gathering, "removed")
    assert removed.refusal == REFUSALS["removed"]
    assert removed.roll.invite == INVITE
    twin = gathering.make("Dev", invite=INVITE)
    twin.rejoin(replace(removed.roll, people=(*removed.roll.people, twin.own_entry())))
    gathering.enter(twin)
    assert twin.refusal == REFUSALS["old-invite"]
    assert twin.roll.invite == INVITE
    assert [person.name for person in gathering[0].roll.people] == ["Ann", "Ben", "Cleo"]
    friend = gathering.arrive(invite=NEW_INVITE)
    assert gathering[0].roll.person(friend.key)


def test_a_removed_person_does_not_come_back_under_a_key_with_which_they_came_and_left():
    gathering = Gathering()
    first_key = gathering.arrive()
    first_key.leave()
    gathering.settle()
    gathering.kill(first_key)
    outsider(gathering, "removed")
    assert gathering.enter(gathering.resumed(first_key)).refusal == REFUSALS["old-invite"]


# Talking


def test_a_line_reaches_each_person_once_and_no_watcher_or_relay():
    gathering = Gathering()
    watcher = gathering.arrive("watcher")
    gathering[1].say("meet at the mill")
    gathering.wait(5)
    assert [texts(party) for party in gathering.parties] == [["meet at the mill"]] * 3 + [[]]
    assert not any(b"mill" in data for _, _, data in gathering.wire)
    sent = [watcher._mailbox.open(by, data) for by, to, data in gathering.wire if to == watcher.key]
    assert not any(
        isinstance(content, Said) or (content.roll and content.roll.secrets) for content in sent
    )


@pytest.mark.parametrize("kind", ["stranger", "watcher", "removed"])
def test_no_outsider_talks_even_through_a_guest(kind):
    gathering = Gathering()
    ann, ben, _ = gathering.parties
    liar = outsider(gathering, kind)
    for sender in (liar, ben):
        gathering.forge(sender, ann, said(gathering, liar, "hello", [ann]))
    assert texts(ann) == []


def test_among_strangers_only_the_seats_talk_and_listen():
    gathering = Gathering(seats_only=True)
    ann, ben, cleo = gathering.parties
    for party in gathering.parties:
        party.follow(replace(ann.roll.game, seats=(ann.key, ben.key), seated=party is not cleo))
    ben.say("good luck")
    gathering.wait(3)
    gathering.forge(cleo, ann, said(gathering, cleo, "he has the ace", [ann]))
    assert (texts(ann), texts(cleo)) == (["good luck"], [])


def test_nobody_talks_in_anothers_name_or_smothers_their_line():
    gathering = Gathering()
    ann, ben, cleo = gathering.parties
    gathering.forge(ann, cleo, said(gathering, ben, "I fold", [cleo], signer=ann))
    gathering.forge(ann, cleo, said(gathering, ann, "first", [cleo]))
    gathering.forge(ben, cleo, said(gathering, ben, "same id", [cleo]))
    assert texts(cleo) == ["first", "same id"]


def test_hostile_text_comes_out_harmless_and_a_flood_is_cut_short():
    gathering = Gathering(2)
    ann, ben = gathering.parties
    presence = ann.company.presences[ben.key]
    for number, text in enumerate(HOSTILE * 3):
        gathering.forge(ben, ann, replace(presence, number=2**20 + number, name=text))
        ann.drain()
        gathering.forge(ben, ann, said(gathering, ben, text, [ann], line_id=bytes([number])))
    assert len(ann.chat.lines) == 10
    for line in ann.chat.lines:
        assert_harmless(line.name + line.text)


@pytest.mark.parametrize("liar", [0, 2], ids=["host", "guest"])
def test_anything_that_a_member_can_say_is_taken_or_dropped_cleanly(liar):
    gathering = Gathering()
    sender, reader, rng = gathering[liar], gathering[1], gathering.rng
    identity, kind = gathering.identities[sender.key], inspect.type_info(PartyMessage)
    known = [party.key for party in gathering.parties]
    gathering.silent.add(sender.key)
    presence = reader.company.presences[sender.key]
    for number in range(150):
        honest = Envelope(sender.key, replace(presence, number=2**20 + number))
        content = rng.choice(
            (
                msgspec.to_builtins(honest, builtin_types=(bytes,)),
                [sender.key, sample(kind, rng, known)],
            )
        )
        reader.receive(
            sender.key, identity.box(reader.key, nearly(content, rng), rng.randbytes(24))
        )
        gathering.wait(1)
    assert liar == 0 or (reader.refusal, gathering.hosts(reader)) == ("", {"Ann"})
