"""What people do in the course of an evening, besides playing their cards."""

from contextlib import suppress
from types import SimpleNamespace

from pitchnet.errors import IllegalActionError
from pitchnet.table import Motion, Table
from tests.simulator.people import People

_STUCK_SECONDS = 20
"""How long people wait at a game that cannot go on without those who have gone home."""


class EveningPeople(People):
    """In the storm they do anything. Afterwards they only try to play on, with whoever is there."""

    def __init__(self, evening):
        invariants = SimpleNamespace(consented=lambda node, step: None)
        super().__init__(
            SimpleNamespace(world=evening.world, plan=evening.plan.table, invariants=invariants)
        )
        self._evening = evening
        self._since = {}
        """By computer: what its screen shows, and since when."""

    def _look(self, computer):
        self._about_to_look.remove(computer)
        if computer.visit is None or computer.visit.current is None:
            return
        if self._world.stormy and self._world.chance(self._evening.plan.restlessness):
            self._follow_an_urge(computer)
            return
        snapshot = computer.visit.current.snapshot
        if snapshot.stage == "waiting":
            self._in_waiting_room(computer, snapshot)
        elif snapshot.stage == "over":
            self._after_game(computer)
        elif snapshot.stage == "playing" and not self._gives_up(computer, snapshot):
            self._at_table(computer, snapshot)

    def _seconds_at(self, computer, sight):
        if self._since.get(computer, (None,))[0] != sight:
            self._since[computer] = (sight, self._world.now)
        return self._world.now - self._since[computer][1]

    def _in_waiting_room(self, computer, snapshot):
        def fill_and_start(table):
            for seat, player in enumerate(snapshot.seats):
                if player is None:
                    with suppress(IllegalActionError):  # Someone who waited has just taken it.
                        table.waiting_room.seat_bot(seat)
            table.start()

        game = computer.visit.current
        if game.journal.setup.hosting and computer.visit.party.hosting:
            patience = 0.5 if all(snapshot.seats) else 2
            if self._seconds_at(computer, (game.code, snapshot.seats)) > patience:
                self._do(computer, "starts the game", fill_and_start)

    def _after_game(self, computer):
        agenda = computer.visit.party.agenda
        if computer.role == "program":
            computer.is_gone = True
            computer.quit(0)
        elif not agenda.ready and self._world.chance(0.5):
            agenda.ready = agenda.wants_seat = True
            agenda.partners = self._world.rng.choice(("same", "same", "next", "draw"))
            computer.run(lambda: None)

    def _gives_up(self, computer, snapshot):
        """Abandon a game that no vote can free, since it lacks a voter as well."""
        if self._world.stormy or snapshot.me is None:
            return False
        game = computer.visit.current
        waited = self._seconds_at(computer, (game.code, game.table.log.head.after))
        if waited < _STUCK_SECONDS or not self._evening.lacks_a_voter(game):
            return False
        self._world.happened("player: gives up a game that lacks a voter", computer.name)
        computer.quit(1, abandons=True)
        return True

    def _press_deserter(self, computer, snapshot):
        asked = [it.motion for it in snapshot.proposals if snapshot.me in it.undecided]
        overdue = [it.seat for it in snapshot.waits if it.vote_at and self._world.now >= it.vote_at]
        absent = [seat for seat in overdue if snapshot.seats[seat].away_since is not None]
        if asked and asked[0].against not in absent:
            self._vote(computer, None)
        elif asked or absent:
            self._vote(computer, asked[0] if asked else Motion(absent[0]))

    def _follow_an_urge(self, computer):
        world, evening, party = self._world, self._evening, computer.visit.party
        urges = {"chats": 3, "quits": 2, "abandons": 1, "sits out": 1}
        if party.hosting:
            urges |= {"changes the rules": 4, "removes someone": 2 * evening.plan.removals}
        urge = world.rng.choices(list(urges), list(urges.values()))[0]
        world.happened(f"person: {urge}", computer.name)
        if urge == "chats":
            computer.run(lambda: party.say(evening.next_remark()))
        elif urge in ("quits", "abandons"):
            computer.quit(world.rng.uniform(1, 30), abandons=urge == "abandons")
        elif urge == "sits out":
            party.agenda.wants_seat = False
        elif urge == "changes the rules":
            computer.run(lambda: party.set_terms(evening.plan.draw_terms(world.rng)))
        elif others := list(party.company.here):
            evening.remove(computer, world.rng.choice(others))

    def _do(self, computer, what, give_input, detail=""):
        def give_and_count(table: Table):
            give_input(table)
            self._world.happened(f"player: {what}", computer.name, detail)

        computer.run(lambda: computer.visit.at_table(give_and_count), settles=False)
