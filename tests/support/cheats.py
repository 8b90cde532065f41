"""Dishonest clients for tests: real tables that sign something other than what they should."""

from contextlib import suppress

from msgspec.structs import replace

from pitchnet.actions import Discard, Play
from pitchnet.deal import group
from pitchnet.deal.bodies import Act, Mask
from pitchnet.deal.holder import Holder
from pitchnet.identity import Identity
from pitchnet.rules import Rules
from pitchnet.table import Entry, Table, read_record
from pitchnet.table.log.entries import decode_body
from pitchnet.table.peer.messages import Entries, Letter, decode_content, decode_payload
from pitchnet.wire.codec import encode
from tests.support.tables import TableGroup, random_action

TINY = Rules(ranks="JA", deal=1, target=50)
"""Eight cards, so that a hand costs little, and a target that no test reaches."""


class Silence(Exception):
    """Raised by a lie to sign nothing for now."""


class Cheat(Table):
    """Signs `lie(deal, seat, body, secrets)` instead of `body`. None tells the truth.

    It never challenges unless `lie` does, and `lies` holds the steps at which it lied.
    """

    def __init__(self, *args, lie):
        self.lie = lie
        self.lies = []
        super().__init__(*args)

    def _begin_game(self, start):
        sitting = super()._begin_game(start)
        signer = sitting.signer
        sign, holder, do_duties = signer.sign, signer.holder, signer.do_duties

        def dishonest_sign(step, seat, body):
            deal = step.state.deal
            secrets = holder(deal, seat).secrets if deal and deal.commits else None
            false = deal and self.lie(deal, seat, body, secrets)
            if false and false != body:
                self.lies.append(step.number)
                if deal.stage == "commit":
                    signer.seeds[false.commitment] = signer.seeds[body.commitment]
            sign(step, seat, false or body)

        def trusting_holder(deal, seat):
            found = holder(deal, seat)
            found._has_been_cheated = lambda deal: False
            return found

        def duties_or_silence(*args):
            with suppress(Silence):
                do_duties(*args)

        signer.sign, signer.holder = dishonest_sign, trusting_holder
        signer.do_duties = duties_or_silence
        return sitting

    def act(self, token, action):
        """Publishes the action without asking whether its cards allow it."""
        signer, head = self._sitting.signer, self.log.head
        seat, deal = signer.seat_on_turn(), head.state.deal
        signer.sign(head, seat, signer.holder(deal, seat).body_for(deal, action))


def cheating(lies, rules=TINY, **options):
    """Return a `TableGroup` in which each seat of `lies` is a `Cheat` with that lie."""
    classes = {seat: lambda *args, lie=lie: Cheat(*args, lie=lie) for seat, lie in lies.items()}
    return TableGroup(rules, classes=classes, **options)


def careless_action(view, rng):
    """A cheat that spoiled its own cards may have none to play, so it names any that is left."""
    if view.hand.phase == "discard" and len(view.cards) < view.hand.counts[view.seat]:
        return Discard()
    if view.hand.phase == "play" and not view.cards and view.rules.follow != "trumps-only":
        return next(f"play {card}" for card in view.rules.deck if card not in view.hand.played)
    return random_action(view, rng)


def ciphertexts(mask):
    points = group.split_points(mask.deck)
    return list(zip(points[::2], points[1::2], strict=True))


def mask_of(pairs):
    return Mask(b"".join(first + second for first, second in pairs))


def on_mask(change):
    """A lie that passes on `change(ciphertexts, deal, seat)` instead of its shuffle."""

    def lie(deal, seat, body, secrets):
        if isinstance(body, Mask):
            return mask_of(change(ciphertexts(body), deal, seat))
        return None

    return lie


@on_mask
def stack(pairs, deal, seat):
    """A well-formed deck in an order of the cheat's choosing: every card opens."""
    joint_key = group.total(commit.key for commit in deal.commits)
    return [
        (group.times_base(mask), group.add(group.card_point(card), group.times(mask, joint_key)))
        for mask, card in enumerate(reversed(deal.hand.rules.deck), 1000)
    ]


def deck_of(point):
    return on_mask(lambda pairs, deal, seat: [(point, point)] * len(pairs))


def with_cards(choose):
    """A lie that knows its own cards: `choose(view, deal)` gives a body, or None."""

    def lie(deal, seat, body, secrets):
        if deal.stage != "act":
            return None
        return choose(Holder(seat, secrets).view(deal, ()), deal)

    return lie


@with_cards
def card_not_held(view, deal):
    if view.hand.phase != "play":
        return None
    seen = {*view.cards, *view.hand.played}
    return Act(str(Play(next(card for card in view.rules.deck if card not in seen))))


def until_turn(tables, seat):
    return tables.play(until=lambda: tables[seat].snapshot.turn)


def hands_played(tables, seat=0):
    return len(tables[seat].table.log.state.past)


def finish_hand(tables, seat=0):
    before = hands_played(tables, seat)
    tables.play(until=lambda: hands_played(tables, seat) > before)
    assert tables[seat].table.log.state.past[before].result


def honest_clients(tables, *cheats):
    return [client for seat, client in enumerate(tables.clients) if seat not in cheats]


def signed(client, seat, body, step=None):
    """An entry signed with this client's key, for any seat and step, that its log never sees."""
    log = client.table.log
    at = log.head if step is None else log.steps[step]
    return Entry.signed(client.identity, log.table_id, at.number, seat, at.after, body)


def send(tables, sender, recipients, *entries):
    for recipient in recipients:
        recipient.table.receive(sender.key, encode(Entries(entries)))
    tables.settle()


def letter(identity: Identity, content, code="test-table-1"):
    data = content if isinstance(content, bytes) else encode(content)
    return encode(Letter(identity.key, data, identity.sign("letter", code.encode(), data)))


def content_of(data):
    payload = decode_payload(data)
    return decode_content(payload.content) if isinstance(payload, Letter) else None


def with_entries(data, change):
    """A payload with `change(entries)` for its entries, if it has any."""
    payload = decode_payload(data)
    if not isinstance(payload, Entries):
        return data
    return encode(replace(payload, entries=tuple(change(payload.entries))))


def body_of(entry):
    return decode_body(entry.body)


def assert_named(clients, seat, accusation, step=None, scored=0):
    """These clients, and a record that they all hold alike, name this seat and score no more."""
    ending = read_record(clients[0].record).state.ending
    assert ending, "The cheat went unnamed."
    assert (ending.kind, ending.seat) == ("cheated", seat), ending
    assert accusation in ending.reason
    assert step in (None, ending.step)
    for client in clients:
        snapshot = client.snapshot
        assert snapshot.ending == ending
        assert ending.reason.startswith(snapshot.names[seat])
        assert len(snapshot.game.results) == scored
        assert ending.winner != snapshot.terms.rules.side_of(seat)
        assert client.table.log.head.after == clients[0].table.log.head.after
