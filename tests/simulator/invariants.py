"""What must hold in every run. Every client here is honest.

An entry is *accepted* once its author has synced it to disk or sent it. Each accepted entry must
be in the final log, unless it is a ballot that did not carry, or a vote or a forfeit decided its
step or an earlier one. A vote takes back no entry of a later step that one of its voters signed.

Who votes and what has carried is worked out here from the accepted ballots, not asked of the log.
"""

from collections import defaultdict
from typing import NamedTuple

from pitchnet.deal.bodies import TakeBack
from pitchnet.table import REFEREE, RecordError, read_record, write_record
from pitchnet.table.log.entries import Ballot, Forfeit, HandOver, decode_body
from pitchnet.table.peer import messages, notes
from pitchnet.wire.codec import encode


class Violation(Exception):
    def __init__(self, invariant, detail):
        super().__init__(f"{invariant}: {detail}")
        self.invariant = invariant


def demand(holds, invariant, detail):
    if not holds:
        raise Violation(invariant, detail)


class Place(NamedTuple):
    """A log up to some step, as some client had it. Together the places form a tree."""

    step: int
    parent: bytes | None
    decided_by: tuple
    """The statements that led here from the parent."""
    players: tuple

    @property
    def cause(self):
        body = self.decided_by[0].body
        return {Ballot: "vote", Forfeit: "forfeit"}.get(type(body), "play")


class Invariants:
    def __init__(self, world):
        self._world = world
        self._places = {}
        self._accepted = {}
        """(place, seat, ballot's round or None) to the entry."""
        self._sent = set()
        self._heads = {}
        self._hosts = {}
        self._head_by_journal = {}
        self._cards = {}
        self._consents = set()
        """(key, step) for each take-back that a player chose to allow."""
        self._time_to_answer = self._hearing_since = 0.0
        self.last_progress = 0.0

    # As the run goes

    def stepped(self, node):
        log, before = node.log, self._heads.get(node)
        if log is None:
            return
        # An audit ends between two steps.
        ending = log.state.ending
        demand(not ending or ending.kind != "cheated", "no cheat", ending and ending.reason)
        if log.head.after == before:
            return
        self._heads[node], self.last_progress = log.head.after, self._world.now
        self._map(log)
        self._world.trace(node.name, f"at step {log.head.number} {log.head.after[:2].hex()}")
        if before and not log.follows(self._places[before].step, before):
            self._check_going_back(node, before)
        self._check_cards(node)

    def _map(self, log):
        for step in reversed(log.steps):
            if step.after in self._places:
                return
            parent = log.steps[step.number - 1] if step.number else None
            self._places[step.after] = Place(
                step.number,
                parent and parent.after,
                tuple(parent.decision.statements) if parent else (),
                step.state.roster.players,
            )

    def _check_going_back(self, node, before):
        lost, kept = self._fork(before, node.log)
        self._world.happened(f"race: {kept.cause} undid {lost.cause}", node.name, str(lost.step))
        detail = f"{node.name} went back to step {lost.step - 1}"
        demand(kept.cause != "play", "no lost move", f"{detail} with no vote or forfeit")
        demand(node.key not in self._voters(kept), "no lost move", f"{detail} by its own vote")

    def _fork(self, after, log):
        """The first place on the way to `after` that is not in this log, and the log's own."""
        place = self._places[after]
        while not log.follows(place.step - 1, place.parent):
            place = self._places[place.parent]
        demand(place.step < len(log.steps), "no lost move", f"step {place.step - 1} is gone")
        return place, self._places[log.steps[place.step].after]

    def _voters(self, place):
        players = self._places[place.parent].players
        ballots = place.decided_by if place.cause == "vote" else ()
        return {players[statement.entry.seat].key for statement in ballots}

    def _check_cards(self, node):
        snapshot = node.table.snapshot()
        if self._hosts.setdefault(node, snapshot.host) != snapshot.host:
            self._hosts[node] = snapshot.host
            self._world.counts["table: host changed"] += 1
        for view in (snapshot.view, snapshot.bot_turn and snapshot.bot_turn.view):
            if view:
                key, cards = (node.log.head.after, view.seat), (view.cards, view.discarded)
                self._world.counts["crash: cards compared"] += key in self._cards and (
                    view is snapshot.view
                )
                same = self._cards.setdefault(key, cards) == cards
                demand(same, "same cards", f"seat {view.seat} came back to other cards")

    def wrote(self, node):
        self._head_by_journal[node, len(node.disk.notes)] = self._heads.get(node)

    def restarted(self, node):
        """The journal must lead to the log that the client had when it wrote that much."""
        length, head = len(node.disk.notes), node.log and node.log.head.after
        same = self._head_by_journal.get((node, length), head) == head
        demand(same, "no lost move", f"the journal of {node.name} leads to another log")
        self._head_by_journal = {
            (who, size): after
            for (who, size), after in self._head_by_journal.items()
            if who is not node or size <= length
        }
        self._heads.pop(node, None)

    def restored(self, node, logs):
        """An entry that reached no other seat goes with the journal that an old copy replaces."""
        held = {entry for log in logs for step in log.steps for entry in step.entries}
        self._accepted = {
            slot: entry
            for slot, entry in self._accepted.items()
            if entry in held or not self._is_author(node, entry)
        }

    def consented(self, node, step):
        self._consents.add((node.key, step))

    def synced(self, node, written):
        for note in map(notes.decode_note, written):
            if isinstance(note, notes.EntryNote) and self._is_author(node, note.entry):
                self._accept(node, note.entry)

    def sent(self, node, data):
        payload = messages.decode_payload(data)
        for entry in payload.entries if isinstance(payload, messages.Entries) else ():
            if entry not in self._sent and self._is_author(node, entry):
                self._sent.add(entry)
                synced = encode(notes.EntryNote(entry)) in node.disk.notes[: node.disk.synced]
                demand(synced, "synced first", f"{node.name} sent an entry for step {entry.step}")
                self._accept(node, entry)

    def summoned(self, seconds):
        self._time_to_answer, self._hearing_since = seconds, self._world.now

    def referee_is_deaf_until(self, moment):
        self._hearing_since = moment

    def ruled(self, log, forfeit):
        heard = self._world.now - self._hearing_since
        in_full = heard >= self._time_to_answer - 0.02
        demand(in_full, "time to answer", f"a forfeit came after {heard:.1f} s of listening")
        self._map(log)
        self._accepted[_slot(forfeit)] = forfeit

    def _is_author(self, node, entry):
        place = self._places.get(entry.after)
        return place and entry.seat != REFEREE and place.players[entry.seat].key == node.key

    def _accept(self, node, entry):
        if self._accepted.get(_slot(entry)) == entry:
            return
        what = f"{entry.step}/{entry.seat} {_brief(decode_body(entry.body))}"
        self._world.trace(node.name, f"signed {what}")
        first = self._accepted.setdefault(_slot(entry), entry)
        demand(first == entry, "one entry a step", f"{node.name} signed a second {what}")

    # Once the network has healed

    def check_record(self, log):
        """Finished or not, a record must verify, and hold the whole log."""
        try:
            verified = read_record(write_record(log))
        except RecordError as error:
            raise Violation("record verifies", str(error)) from None
        whole = verified.follows(log.head.number, log.head.after)
        demand(whole, "record verifies", "it leads to another log")

    def check_end(self, nodes):
        log = nodes[0].log
        record = write_record(log)
        for node in nodes[1:]:
            same = write_record(node.log) == record
            demand(same, "agreement", f"{node.name} and {nodes[0].name} hold different records")
        self.check_record(log)
        for entry in self._accepted.values():
            self._check_kept(entry, log)
        self._check_votes(log)
        self._check_take_backs(log)
        self._count_course(log)

    def _check_kept(self, entry, log):
        what = f"the entry of seat {entry.seat} for step {entry.step}"
        if not log.follows(entry.step, entry.after):
            _, kept = self._fork(entry.after, log)
            demand(kept.cause != "play", "no lost move", f"{what} went with no vote or forfeit")
            demand(entry.seat != REFEREE, "no lost move", "a forfeit was taken back")
            author = self._places[entry.after].players[entry.seat].key
            demand(author not in self._voters(kept), "no lost move", f"{what} was a voter's")
            self._world.counts["race: entry of a later step taken back"] += 1
            return
        demand(entry.step < log.head.number, "no lost move", f"{what} follows the end")
        kept = self._places[log.steps[entry.step + 1].after]
        deciding = [statement.entry for statement in kept.decided_by]
        if entry not in deciding and not isinstance(decode_body(entry.body), Ballot):
            overruled = kept.cause != "play" and entry.seat != REFEREE
            demand(overruled, "no lost move", f"{what} is not in the log")

    def _check_votes(self, log):
        """A carried vote stands, but for the one of two humans who vote each other out."""
        backers = defaultdict(set)
        for (after, seat, number), entry in self._accepted.items():
            if number is not None and (motion := decode_body(entry.body).motion):
                backers[after, number, motion].add(seat)
        carried, proposed = defaultdict(list), defaultdict(set)
        for (after, _, motion), seats in backers.items():
            proposed[after].add(motion)
            if seats == self._humans(after) - {motion.against}:
                carried[after].append(motion)
        for after, motions in proposed.items():
            step, won = self._places[after].step, carried[after]
            against = sorted(motion.against for motion in won)
            split = len(won) == 2 and against == sorted(self._humans(after))
            demand(len(won) < 2 or split, "no lost move", f"two votes carried at step {step}")
            self._world.counts["race: two humans voted each other out"] += split
            self._world.counts["race: rival motions"] += len(motions) > 1
            if log.follows(step, after):
                kept = self._places[log.steps[step + 1].after]
                stands = kept.decided_by[0].body.motion in won if kept.cause == "vote" else not won
                demand(stands, "no lost move", f"step {step} does not follow its ballots")
                self._world.counts["race: late entry beat a motion"] += kept.cause == "play"

    def _check_take_backs(self, log):
        for step in log.steps[:-1]:
            body = step.decision.statements[0].body
            if isinstance(body, TakeBack):
                self._world.counts["table: move taken back"] += 1
                asker = log.steps[body.step].authors[0]
                for seat in self._humans(step.after) - {asker}:
                    agreed = (step.state.key_of(seat), body.step) in self._consents
                    demand(agreed, "consent", f"seat {seat} never allowed step {step.number}")

    def _humans(self, after):
        players = self._places[after].players
        return {seat for seat, player in enumerate(players) if player.kind == "human"}

    def _count_course(self, log):
        counts = self._world.counts
        counts[f"ending: {log.state.ending.kind}"] += 1
        for hand in log.state.past:
            counts["hand: audited" if hand.result else "hand: void"] += 1
        for step in log.steps[:-1]:
            bodies = [statement.body for statement in step.decision.statements]
            if isinstance(bodies[0], Ballot):
                counts[f"vote carried: {_brief(bodies[0]).split(',')[0]}"] += 1
                counts["vote carried: by several voters"] += len(bodies) > 1
            for body in bodies:
                if isinstance(body, HandOver):
                    counts[f"seat: {_change_of_seat(step.state.roster, body.to)}"] += 1


def _change_of_seat(roster, to):
    if not to.has_client:
        return "handed over"
    return "taken back" if to.key in roster.owed else "taken from a bot"


def _slot(entry):
    body = decode_body(entry.body)
    return entry.after, entry.seat, body.round if isinstance(body, Ballot) else None


def _brief(body):
    if not isinstance(body, Ballot):
        return type(body).__name__.lower()
    if (motion := body.motion) is None:
        return f"to wait, round {body.round}"
    aim = "to end" if motion.end else "for a newcomer" if motion.newcomer else "for a bot"
    return f"{aim}, against {motion.against}, round {body.round}"
