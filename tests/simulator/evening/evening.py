"""One evening: a storm, and then a calm in which all who are left must play together again."""

from collections import Counter
from functools import lru_cache
from itertools import combinations

from pitchnet.identity import Identity
from pitchnet.party.party import REFUSALS
from pitchnet.table import read_record
from pitchnet_client.history.results import result_of
from tests.simulator.evening.computer import Computer
from tests.simulator.evening.people import EveningPeople
from tests.simulator.evening.plan import draw_evening
from tests.simulator.evening.visit import Killed, brief
from tests.simulator.invariants import demand
from tests.simulator.network import Network
from tests.simulator.simulation import run_seed
from tests.support.tables import NAMES

PATIENCE_SECONDS = 150
"""For each thing that must come about once the storm is over."""


def simulate_evening(seed, plan=None, show=None):
    """Run one seed, with its own plan unless given another."""
    return run_seed(seed, lambda world: Evening(world, plan or draw_evening(seed)).run(), show)


class Evening:
    def __init__(self, world, plan):
        self.world, self.plan = world, plan
        self.table_secret = world.rng.randbytes(32) if plan.regular else b""
        self.computers = [
            Computer(self, Identity(world.rng.randbytes(32)), name, role)
            for name, role in zip(NAMES, plan.roles, strict=False)
        ]
        self.network = Network(world, plan.table, self.computers)
        self.people = EveningPeople(self)
        self._remarks = 0
        self._has_begun = False
        self._removed = set()
        self._games_seen = set()
        self._endings = {}
        """By table id, then by key: the last finished log that this client had of that game."""

    # What the clients and the people ask

    def clock(self):
        return 1_800_000_000 + self.world.now

    def name_of(self, key):
        return next(computer.name for computer in self.computers if computer.key == key)

    def next_remark(self):
        self._remarks += 1
        return f"Remark {self._remarks}."

    def may_kill(self, moment):
        if self.world.stormy and self.world.chance(self.plan.kill_rate):
            raise Killed(moment)

    def invite(self):
        """Ask a host for the invite, the latest if there are several. "" if nobody hosts."""
        rolls = [
            it.visit.party.roll for it in self.computers if it.visit and it.visit.party.hosting
        ]
        return max(rolls, key=lambda roll: len(roll.secrets)).invite if rolls else ""

    def may_host(self, computer):
        """One person opens the evening, and again only if nobody is left who could resume it."""
        is_alive = any((it.visit and it.visit.party.roll) or it.journals for it in self._present())
        if computer.role != "person" or is_alive or (self._has_begun and self.world.stormy):
            return False
        self._has_begun = True
        return True

    def remove(self, host, key):
        self._removed.add(key)
        invite = f"invite-{self.world.rng.randbytes(4).hex()}"
        self.world.trace(host.name, f"removes {self.name_of(key)}")
        host.run(lambda: host.visit.party.remove(key, invite))

    def refused(self, computer, sentence):
        self.world.happened("party: refused", computer.name, sentence)
        if computer.role == "program" or sentence == REFUSALS["removed"]:
            demand(
                computer.role == "program" or computer.key in self._removed,
                "nobody is turned away",
                sentence,
            )
            computer.is_gone = True
            return
        is_fair = sentence == REFUSALS["closed"] or bool(self._removed)
        demand(is_fair, "nobody is turned away", f"{computer.name} was told: {sentence}")

    def lacks_a_voter(self, game):
        """Whether a game needs a ballot from somebody who will never cast one."""
        head = game.table.log.head
        roster = head.state.roster
        playing = {it.key for it in self._present() if it.can_play(game.code)}
        missing = {seat for seat in roster.clients if roster.players[seat].key not in playing}
        undecided = {seat for proposal in head.ballots.proposals() for seat in proposal.undecided}
        return bool(missing & undecided) or any(
            not roster.voters(seat) or missing.intersection(roster.voters(seat)) for seat in missing
        )

    def fetch_records(self, computer):
        """Stand in for the exchange of records.

        A regular table's members copy all each other's games. Any other two people only compare
        the endings of the games that they both played.
        """
        for other in self.computers:
            if other.key not in computer.visit.party.company.here:
                continue
            for code, record in other.records.items():
                if self.plan.regular:
                    computer.records.setdefault(code, record)
                held = computer.records.get(code, record)
                if held == record or not _result(record).corrects(_result(held)):
                    continue
                is_offered = _result(record).had_player(computer.key)
                is_offered_in_reply = _result(held).had_player(other.key)
                if self.plan.regular or is_offered or is_offered_in_reply:
                    self.world.happened("records: corrected by another's", computer.name)
                    computer.records[code] = record

    def check_leaving(self, computer, game):
        """The party must not take a player from a game at which all its other players sit."""
        if game.report.stage != "playing" or not game.report.seated:
            return
        roster = game.table.log.state.roster
        others = [roster.players[seat] for seat in roster.clients if seat != game.snapshot.me]
        games = [it.visit.current for it in self.computers if it.visit and it.visit.current]
        sitters = [it.table.me for it in games if it.code == game.code]
        are_all_there = others and all(any(map(player.runs, sitters)) for player in others)
        demand(not are_all_there, "no game dropped", f"{computer.name} left {brief(game.report)}")

    def watch(self, computer, game):
        """Check a game after each input."""
        self._games_seen.add(game.code)
        if ending := game.snapshot.ending:
            demand(ending.kind != "cheated", "no cheat", ending.reason)
            self._endings.setdefault(game.table.log.table_id, {})[computer.key] = game.table.log

    # The run

    def run(self):
        world = self.world
        world.trace("", str(self.plan))
        world.counts["table: regular" if self.plan.regular else "table: by invite"] += 1
        self._storm()
        self.network.heal()
        for computer in self.computers:
            computer.is_gone |= computer.key in self._removed or computer.role == "program"
            if computer.is_gone and computer.visit:
                computer.quit(0)
            computer.boot()
        if not self._present():
            return
        self._await(self._is_one_party, "one party")
        earlier = set(self._games_seen)
        self._await(lambda: self._have_played_together(earlier), "can play")
        self._check_chat()
        self._check_records()

    def _storm(self):
        world, plan = self.world, self.plan
        seconds = plan.table.storm_seconds
        for number, computer in enumerate(self.computers):
            is_late = number > 1 and world.chance(0.4)
            computer.is_gone = True
            world.later(world.rng.uniform(0, seconds if is_late else 2), self._arrive, computer)
            if world.chance(plan.going_home):
                world.later(world.rng.uniform(2, seconds), self._go_home, computer)
        if plan.table.upset_seconds:
            world.later(world.rng.expovariate(1 / plan.table.upset_seconds), self._upset)
        world.run_for(seconds)
        world.stormy = False
        world.trace("", "the storm is over")

    def _arrive(self, computer):
        computer.is_gone = False
        computer.boot()

    def _go_home(self, computer):
        if computer.visit and len(self._present()) > 2:
            computer.is_gone = True
            self.world.counts["kill: of the host, for good"] += computer.visit.party.hosting
            computer.kill("for good")

    def _upset(self):
        world, network = self.world, self.network
        if world.stormy:
            upsets = (network.partition, network.heal, network.mislead, self._kill_anyone)
            world.rng.choices(upsets, (4, 3, 1, 2))[0]()
            world.later(world.rng.expovariate(1 / self.plan.table.upset_seconds), self._upset)

    def _kill_anyone(self):
        if (computer := self.world.rng.choice(self.computers)).visit:
            computer.kill("while idle")

    def _present(self):
        return [computer for computer in self.computers if not computer.is_gone]

    def _await(self, condition, invariant):
        since = self.world.now
        while not condition():
            positions = "; ".join(map(self._position, self._present()))
            demand(self.world.now < since + PATIENCE_SECONDS, invariant, positions)
            self.world.run_for(0.25)

    def _position(self, computer):
        party = computer.visit.party if computer.visit else None
        if party is None or party.roll is None:
            return f"{computer.name} {'outside' if party else 'down'}"
        host = "hosts" if party.hosting else f"under {self.name_of(party.roll.host)}"
        return f"{computer.name} {host} at {brief(party.agenda.game)}"

    # What must hold in the calm

    def _is_one_party(self):
        present = self._present()
        parties = [it.visit.party for it in present if it.visit and it.visit.party.has_host]
        hosts = [party for party in parties if party.hosting]
        if len(parties) < len(present) or len(hosts) != 1:
            return False
        roll = hosts[0].roll
        return all(it.roll.host == roll.host and roll.person(it.key) for it in parties)

    def _have_played_together(self, earlier):
        """Whether everyone has seen the end of one new game, in which no bot kept a person out."""
        keys = {computer.key for computer in self._present()}
        for logs in self._endings.values():
            log = next(iter(logs.values()))
            if log.opening.code not in earlier and keys <= logs.keys():
                seated = {player.key for player in log.opening.players if player.has_client}
                if len(seated & keys) == min(len(keys), len(log.opening.players)):
                    return self._is_one_party()
        return False

    def _check_chat(self):
        present = self._present()
        speaker, remark = self.world.rng.choice(present), self.next_remark()
        speaker.run(lambda: speaker.visit.party.say(remark))

        def heard_by(computer):
            return Counter(line.text for line in computer.visit.party.chat.lines)

        self._await(lambda: all(it.visit and remark in heard_by(it) for it in present), "chat")
        for computer in present:
            demand(
                max(heard_by(computer).values()) == 1, "chat", f"{computer.name} has a line twice"
            )

    def _check_records(self):
        """Any two people's records of a game are the same bytes, and so give the same tally."""
        counts = self.world.counts
        counts["games: finished"] += len(self._endings)
        counts["games: three or more in the evening"] += len(self._endings) >= 3
        for logs in self._endings.values():
            past = next(iter(logs.values())).state.past
            counts["table: move taken back"] += sum(len(hand.taken_back) for hand in past)
        for first, second in combinations(self._present(), 2):
            for code in first.records.keys() & second.records.keys():
                detail = f"{first.name} and {second.name} differ on {code}"
                demand(first.records[code] == second.records[code], "agreement", detail)


@lru_cache(64)
def _result(record):
    return result_of(read_record(record))
