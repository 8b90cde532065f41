"""One run: a storm, then perhaps an ordeal, then a healed network on which all must agree."""

import traceback
from collections import Counter
from contextlib import ExitStack, nullcontext
from functools import cache
from typing import NamedTuple
from unittest.mock import patch

from msgspec.structs import asdict
from nacl import bindings

from pitchnet import identity
from pitchnet.identity import Identity
from pitchnet.rules import Rules
from pitchnet.table import Hosting, Setup, Terms
from pitchnet.table.peer import log_sync, notes
from pitchnet.wire.codec import Decoder
from tests.simulator.invariants import Invariants, Violation, demand
from tests.simulator.network import Network
from tests.simulator.node import MOMENTS, Node
from tests.simulator.people import People, Referee
from tests.simulator.plan import draw_plan
from tests.simulator.world import World
from tests.support.tables import NAMES

PATIENCE_SECONDS = 100
"""With no fault at work, some log must grow this often. Clients compare logs every 30 s."""
LONGEST_RUN_SECONDS = 3000

_PURE_AND_SLOW = (
    (bindings, "crypto_scalarmult_ed25519_base_noclamp"),
    (bindings, "crypto_scalarmult_ed25519_noclamp"),
    (identity, "crypto_sign_open"),
    (identity, "crypto_sign"),
    (Identity, "_box_with"),
    (Decoder, "__call__"),
)


class Result(NamedTuple):
    violation: Violation | None
    counts: Counter
    fingerprint: str


def simulate(seed, plan=None, show=None):
    """Run one seed, with its own plan unless given another."""
    plan = plan or draw_plan(seed)
    with patch.object(log_sync, "_PAGE_BYTES", 2000) if plan.small_pages else nullcontext():
        return run_seed(seed, lambda world: Simulation(world, plan).run(), show)


def run_seed(seed, run, show):
    """Give `run` a new world, and report the first violation."""
    world, violation = World(seed, show), None
    with ExitStack() as patches:
        # Every client repeats the same sums and checks, so each is done once in a run.
        for owner, name in _PURE_AND_SLOW:
            patches.enter_context(patch.object(owner, name, cache(getattr(owner, name))))
        try:
            run(world)
        except Violation as found:
            violation = found
        except Exception as error:
            world.trace("", traceback.format_exc())
            violation = Violation("no exception", repr(error))
    return Result(violation, +world.counts, world.fingerprint)


class Simulation:
    def __init__(self, world, plan):
        self.world, self.plan = world, plan
        self.invariants = Invariants(world)
        self.people = People(self)
        self.referee = Referee(self, Identity(world.rng.randbytes(32)))
        self.nodes = self._cast()
        self.network = Network(world, plan, self.nodes)
        self.deserter = None

    def _cast(self):
        """The players, the host first; then the newcomers; then the spectators."""
        plan, rng = self.plan, self.world.rng
        kinds = [*plan.kinds, *["human"] * (plan.newcomers + plan.watchers)]
        identities = [Identity(rng.randbytes(32)) for _ in kinds]
        keys = [player.key for player in identities[: len(plan.kinds)]]
        keys += [None] * (plan.rules.players - len(keys))
        if plan.reserved:
            rng.shuffle(keys)
        terms = Terms(
            plan.rules,
            spectators=plan.spectators,
            open_hands=plan.open_hands,
            grace_seconds=plan.grace_seconds,
            referee=self.referee.identity.key if plan.rated else None,
        )
        hosting = Hosting(
            terms,
            opened_at=1_800_000_000,
            bot_seats=tuple(seat for seat, key in enumerate(keys) if key is None),
            reserved=tuple(keys) if plan.reserved else (),
            auto_start=plan.auto_start,
        )
        setups = (
            Setup(
                "simulated-table-1",
                (*NAMES, "Ida")[number],
                kind,
                hosting=None if number else hosting,
                expected_host=identities[0].key if plan.reserved and number else None,
                watching=number >= len(kinds) - plan.watchers,
                or_watch=plan.of_the_party and kind == "human",
            )
            for number, kind in enumerate(kinds)
        )
        return [Node(self, *pair) for pair in zip(identities, setups, strict=True)]

    def run(self):
        world, plan = self.world, self.plan
        world.trace("", str(plan))
        world.counts[f"seats: {plan.rules.players}"] += 1
        world.counts[f"exchange: {plan.rules.exchange}"] += 1
        for option, value in asdict(plan.rules).items():
            if value != getattr(Rules(), option):
                world.counts[f"rule: {option}"] += 1
        for kind in (*plan.kinds, *["bot"] * (plan.rules.players - len(plan.kinds))):
            world.counts[f"seated at first: {kind}"] += 1
        self._storm()
        if plan.ordeal == "star":
            self.network.leave_only_direct_links()
            self._await(self._has_ended, "game ends")
        elif plan.ordeal == "deserter":
            self._do_without_a_player()
        elif plan.ordeal == "old copy":
            self._restore_an_old_copy()
        self.network.heal()
        self._await(self._has_ended, "game ends")
        self._await(self._is_settled, "agreement")
        members = self._members()
        world.counts["table: spectator got the record"] += any(n.setup.watching for n in members)
        self.invariants.check_end(members)

    def _storm(self):
        world, plan = self.world, self.plan
        for number, node in enumerate(self.nodes):
            latest = 0.5 if number < len(plan.kinds) else plan.storm_seconds / 2
            world.later(world.rng.uniform(0, latest), node.boot)
        if plan.upset_seconds:
            world.later(world.rng.expovariate(1 / plan.upset_seconds), self._upset)
        for _ in range(plan.storm_seconds):
            world.run_for(1)
            if self._is_settled():
                break
        world.stormy = False
        world.trace("", "the storm is over")
        if log := world.rng.choice(self.nodes).log:
            self.invariants.check_record(log)

    def _upset(self):
        world, network = self.world, self.network
        if world.stormy:
            upsets = (network.partition, network.heal, network.mislead, self._crash, self._resync)
            world.rng.choices(upsets, (4, 3, 1, 2, 1))[0]()
            world.later(world.rng.expovariate(1 / self.plan.upset_seconds), self._upset)

    def _crash(self):
        if (node := self.world.rng.choice(self.nodes)).table:
            node.crash("while idle")

    def _resync(self):
        if (node := self.world.rng.choice(self.nodes)).table:
            self.world.happened("presence: link changed", node.name)
            node.do(lambda table: table.resync())

    def crash_moment(self):
        """Where in the write that a client is about to make it dies, if it does."""
        world, plan = self.world, self.plan
        world.counts["table: writes"] += 1
        if plan.crash_at and plan.crash_at[0] == world.counts["table: writes"]:
            return plan.crash_at[1]
        return world.rng.choice(MOMENTS) if world.stormy and world.chance(plan.crash_rate) else None

    def _do_without_a_player(self):
        """A player stays away, and the others must finish by a vote or a forfeit."""
        self.network.heal()
        self._await(lambda: any(log.head.number for log in self._logs()), "game ends")
        log = self._longest_log()
        seated = [node for node in self.nodes if log.state.roster.seat_of(node.key) is not None]
        if log.state.ending or len(seated) < 2:
            return
        self.deserter = node = self.world.rng.choice(seated)
        self.world.happened("ordeal: deserter", node.name)
        node.deserted = True
        node.stop(0)
        self._await(lambda: self._has_ended() or self._needs_deserter(), "game ends")
        self.world.counts["ordeal: the table had to wait for the deserter"] += not self._has_ended()
        self.deserter, node.deserted = None, False
        node.boot()

    def _restore_an_old_copy(self):
        """A player's journal goes back to any earlier moment of the game, while all are present.

        Only the grace time protects an old copy, so it must be longer than this network's delays.
        """
        world = self.world
        self.network.heal()
        self._await(
            lambda: any(log.head.number > 4 for log in self._logs()) or self._has_ended(),
            "game ends",
        )
        world.run_for(world.rng.uniform(0, 2))
        roster = self._longest_log().state.roster
        seated = [node for node in self.nodes if node.log and roster.seat_of(node.key) is not None]
        if len(seated) < 2 or not self.plan.grace_seconds:
            return
        node = world.rng.choice(seated)
        node.deserted = True
        node.stop(0)
        world.run_for(7)  # Whoever crashed in the storm is back, and has heard that it is over.
        kinds = [type(notes.decode_note(note)) for note in node.disk.notes]
        length = world.rng.randint(kinds.index(notes.OpeningNote) + 1, len(kinds))
        world.happened("ordeal: old copy", node.name, f"{length} of {len(kinds)} notes")
        self.invariants.restored(node, [other.log for other in seated if other.log])
        node.disk.restore_backup(length)
        node.deserted = False
        self.network.cut_off(node)
        node.boot()
        world.run_for(0.7 * self.plan.grace_seconds)

    def _needs_deserter(self):
        """The two ways in which a table cannot go on without a player, by design."""
        for log in self._logs() if self.world.now > self.invariants.last_progress + 35 else ():
            roster = log.state.roster
            seat = roster.seat_of(self.deserter.key)
            nobody_to_vote = seat is not None and not roster.voters(seat)
            if nobody_to_vote or any(p.undecided == (seat,) for p in log.head.ballots.proposals()):
                return True
        return False

    def _await(self, condition, invariant):
        world, since = self.world, self.world.now
        while not condition():
            idle_seconds = world.now - max(since, self.invariants.last_progress)
            if idle_seconds > PATIENCE_SECONDS or world.now > LONGEST_RUN_SECONDS:
                demand(False, invariant, ", ".join(map(_position, self.nodes)))
            world.run_for(1)

    def _logs(self):
        return [node.log for node in self.nodes if node.log]

    def _longest_log(self):
        return max(self._logs(), key=lambda log: log.head.number)

    def _has_ended(self):
        """For everyone who has a seat in a log that has ended."""
        rosters = [log.state.roster for log in self._logs() if log.state.ending]
        return bool(rosters) and all(
            node.deserted or (node.log and node.log.state.ending)
            for node in self.nodes
            if any(roster.seat_of(node.key) is not None for roster in rosters)
        )

    def _members(self):
        """Who is owed the record: spectators, and whoever has had a seat in anybody's log."""
        ever_seated = {key for log in self._logs() for key in log.state.roster.ever_seated}
        return [
            node
            for node in self.nodes
            if node.key in ever_seated or (node.setup.watching and self.plan.spectators)
        ]

    def _is_settled(self):
        members = self._members()
        if not members or not all(node.log and node.log.state.ending for node in members):
            return False
        seated = (n for n in members if n.log.state.roster.seat_of(n.key) is not None)
        heads = {node.log.head.after for node in members}
        return (
            len(heads) == 1
            and self.referee.is_heeded_in(members[0].log)
            and all(node.table.snapshot().settled for node in seated)
        )


def _position(node):
    if node.log is None:
        return f"{node.name} {node.table.snapshot().stage if node.table else 'down'}"
    return f"{node.name} at {node.log.head.number} {node.log.head.after[:2].hex()}"
