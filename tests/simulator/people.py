"""What players do at their screens, and what the hall's referee does for them.

They see only snapshots. Once the storm is over they play their cards and vote on nobody but a
deserter, so that no vote can rescue a table that is stuck.
"""

from contextlib import suppress

from pitchnet.errors import IllegalActionError
from pitchnet.table import REFEREE, Entry, Forfeit, Log, Motion
from pitchnet_lobby.club.ladder.countdown import TICK_SECONDS, Countdown
from tests.support.tables import entries_of, random_action


class People:
    def __init__(self, simulation):
        self._simulation, self._world, self._plan = simulation, simulation.world, simulation.plan
        self._about_to_look = set()
        self._thinking_until = {}

    def notice(self, node):
        if node not in self._about_to_look:
            self._about_to_look.add(node)
            self._world.later(self._world.rng.uniform(0.05, 0.6), self._look, node)

    def _look(self, node):
        self._about_to_look.remove(node)
        if node.table is None:
            return
        snapshot = node.table.snapshot()
        if snapshot.stage == "refused":
            self._world.happened("player: refused", node.name, snapshot.refusal)
            node.stop(self._world.rng.uniform(3, 15))
        elif snapshot.stage == "waiting":
            self._in_waiting_room(node, snapshot)
        elif snapshot.stage == "playing":
            self._at_table(node, snapshot)

    def _in_waiting_room(self, node, snapshot):
        world = self._world
        if not node.setup.hosting:
            if snapshot.me in snapshot.unwilling:
                self._do(node, "accepts open hands", lambda table: table.accept_open_hands())
        elif world.stormy and world.chance(0.2):
            seats = world.rng.sample(range(len(snapshot.seats)), 2)
            self._do(node, "swaps seats", lambda table: table.waiting_room.swap(*seats))
        elif all(snapshot.seats) and not snapshot.unwilling:
            self._do(node, "starts the game", lambda table: table.start())

    def _at_table(self, node, snapshot):
        world = self._world
        turn = snapshot.turn or snapshot.bot_turn
        if self._sees_to_take_backs(node, snapshot):
            return
        if turn and self._has_decided(node, turn):
            action = random_action(turn.view, world.rng)
            self._do(node, "moves", lambda table: table.act(turn.token, action), str(action))
            return
        if node.setup.kind == "human":
            with suppress(IllegalActionError):
                if world.stormy:
                    self._follow_a_whim(node, snapshot)
                else:
                    self._press_deserter(node, snapshot)
        if turn or snapshot.waits:
            self.notice(node)

    def _sees_to_take_backs(self, node, snapshot):
        """Answer a request or make one, now and then. Gives whether it did."""
        world = self._world
        asked = [it for it in snapshot.take_backs if it.is_open and snapshot.me in it.undecided]
        if asked and world.chance(0.9):
            agrees = world.chance(0.85)
            if agrees:
                self._simulation.invariants.consented(node, asked[0].step)
            what = "allows a take-back" if agrees else "refuses a take-back"
            self._do(node, what, lambda table: table.answer_take_back(agrees=agrees))
            return True
        if (
            world.stormy
            and not snapshot.take_back_objection
            and world.chance(self._plan.taking_back)
        ):
            self._do(node, "asks to take back", lambda table: table.ask_to_take_back())
            return True
        return False

    def _has_decided(self, node, turn):
        world = self._world
        if turn.token not in self._thinking_until:
            dawdles = world.stormy and world.chance(self._plan.dawdling)
            self._thinking_until[turn.token] = world.now + dawdles * world.rng.uniform(1, 7)
        return world.now >= self._thinking_until[turn.token]

    def _follow_a_whim(self, node, snapshot):
        world, plan = self._world, self._plan
        asked = [p for p in snapshot.proposals if snapshot.me in p.undecided]
        overdue = [w.seat for w in snapshot.waits if w.vote_at and world.now >= w.vote_at]
        if snapshot.me is None:
            if snapshot.owed_seat is not None and not snapshot.wants_seat and world.chance(0.5):
                self._do(node, "asks for the seat back", lambda table: table.ask_for_seat())
            elif snapshot.may_sit and not snapshot.sitting_down and world.chance(0.5):
                self._do(node, "asks for a bot's seat", lambda table: table.ask_for_seat())
        elif asked and world.chance(0.8):
            self._vote(node, world.rng.choice(asked).motion if world.chance(0.85) else None)
        elif overdue and world.chance(plan.voting):
            self._vote(node, self._motion(world.rng.choice(overdue), snapshot))
        elif plan.rated and snapshot.waits and world.chance(plan.voting / 4):
            self._simulation.referee.hear_claim(node)
        elif world.chance(plan.leaving):
            self._do(node, "gives up the seat", lambda table: table.give_up_seat())
        elif world.chance(plan.resigning):
            self._do(node, "resigns", lambda table: table.resign())

    def _press_deserter(self, node, snapshot):
        deserter = self._simulation.deserter
        for wait in snapshot.waits:
            if deserter is None or snapshot.seats[wait.seat].key != deserter.key:
                continue
            if self._plan.rated:
                self._simulation.referee.hear_claim(node)
            elif wait.vote_at and self._world.now >= wait.vote_at:
                self._vote(node, Motion(wait.seat))

    def _motion(self, seat, snapshot):
        if snapshot.newcomers and self._world.chance(0.8):
            return Motion(seat, newcomer=self._world.rng.choice(snapshot.newcomers))
        return Motion(seat, end=self._world.chance(0.2))

    def _vote(self, node, motion):
        self._do(node, "votes", lambda table: table.vote(motion))

    def _do(self, node, what, give_input, detail=""):
        def give_and_count(table):
            give_input(table)
            self._world.happened(f"player: {what}", node.name, detail)

        node.do(give_and_count)


class Referee:
    """Shown a log, it asks the seats for more, and signs a forfeit if the step stays open.

    It keeps time with the hall's own `Countdown`. In a storm with upsets it may be frozen, or cut
    off, until long past its deadline, while the seats play on.
    """

    def __init__(self, simulation, identity):
        self._simulation, self._world = simulation, simulation.world
        self.identity = identity
        self._log = None
        self._summoning = False
        self._deaf_until = 0.0

    def hear_claim(self, node):
        if self._world.now < self._deaf_until:
            return
        if self._log and self._log.head.number > node.log.head.number:
            # The awaited seat may have answered the referee alone, and then left.
            node.do(lambda table: table.receive_entries(entries_of(self._log)))
        elif not self._summoning:
            self._log = self._log or Log(node.log.opening_bytes)
            self._learn_from(node)
            self._summoning = True
            self._world.happened("referee: claim", node.name)
            seconds = self._world.rng.uniform(0.5, 3)
            self._simulation.invariants.summoned(seconds)
            countdown = Countdown(seconds, self._world.now)
            self._world.later(TICK_SECONDS, self._tick, countdown, self._log.head)

    def _tick(self, countdown, claimed):
        world, pause = self._world, TICK_SECONDS
        countdown.tick(world.now, hearing=world.now >= self._deaf_until)
        if countdown.is_up(world.now):
            self._rule(claimed)
            return
        if world.stormy and self._simulation.plan.upset_seconds and world.chance(0.1):
            how = world.rng.choice(("frozen", "cut off"))
            world.happened(f"referee: {how}")
            self._deaf_until = world.now + TICK_SECONDS * world.rng.randint(12, 40) + 0.01
            self._simulation.invariants.referee_is_deaf_until(self._deaf_until)
            if how == "frozen":
                pause = self._deaf_until - world.now
        world.later(pause, self._tick, countdown, claimed)

    def is_heeded_in(self, log):
        """False while a ruling is still to come, or to arrive."""
        ended = self._log and self._log.state.ending
        return not self._summoning and (not ended or log.head.after == self._log.head.after)

    def _learn_from(self, node):
        for entry in entries_of(node.log, self._log.head.number):
            self._log.add(entry)

    def _rule(self, claimed):
        world, log, deserter = self._world, self._log, self._simulation.deserter
        self._summoning = False
        for node in self._simulation.nodes:
            if node.log and not (world.stormy and world.chance(0.6)):
                self._learn_from(node)
        seats = [
            seat
            for seat in claimed.awaited
            if world.stormy or (deserter and claimed.state.key_of(seat) == deserter.key)
        ]
        if log.head is claimed and seats:
            body = Forfeit(world.rng.choice(seats))
            place = (claimed.number, REFEREE, claimed.after)
            forfeit = Entry.signed(self.identity, log.table_id, *place, body)
            log.add(forfeit)
            self._simulation.invariants.ruled(log, forfeit)
            self._pass_on(forfeit)

    def _pass_on(self, forfeit):
        """To one client at a time, so that the others must learn of it from their peers."""
        world = self._world
        logs = [node.log for node in self._simulation.nodes if node.log]
        if world.stormy or not any(log.head.after == self._log.head.after for log in logs):
            node = world.rng.choice(self._simulation.nodes)
            if node.log and node.key in node.log.state.roster.ever_seated:
                world.trace(node.name, f"< referee forfeit {forfeit.step}")
                node.do(lambda table: table.receive_entries(entries_of(self._log)))
        world.later(2, self._pass_on, forfeit)
