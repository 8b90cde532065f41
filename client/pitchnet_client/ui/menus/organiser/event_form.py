"""The form with which an organiser creates an event or changes its settings.

The form edits a *plan*, which is the `Create` act that holds all of an event's settings. Where a
function takes an `event`, that is an event's id.
"""

from typing import Any, Final

from msgspec.structs import asdict, replace

from pitchnet.rules import Rules, rules_title
from pitchnet.wire import events as wire
from pitchnet.wording.text import clean_text
from pitchnet_client.events.questions import ask
from pitchnet_client.ui.controls.dialogs import MenuAction, MenuItem
from pitchnet_client.ui.menus.organiser.forms import Organiser
from pitchnet_client.ui.menus.rules_editor import edit_rules

_FORMATS: Final[list[MenuItem[wire.Format]]] = [
    MenuItem("Mixer", "mixer", "a new partner each round; the most points wins"),
    MenuItem("Swiss", "swiss", "fixed pairs; winners play winners"),
    MenuItem("League", "league", "fixed teams; everyone meets everyone, over weeks"),
    MenuItem("Knockout", "knockout", "fixed teams; the losers go out"),
]
_USUAL_ROUNDS: Final = 5
_USUAL_BREAK_SECONDS: Final = 60


def _new_plan(name: str, kind: wire.Format, rules: Rules | None, rounds: int) -> wire.Create:
    """Return a plan with the usual times, and with no time to start."""
    return wire.Create(
        event=name,
        format=kind,
        rules=rules,
        rounds=rounds,
        at="",
        break_seconds=_USUAL_BREAK_SECONDS,
        round_seconds=0,
        grace_seconds=0,
        every_days=7,
    )


async def create_event(organiser: Organiser, rules: Rules) -> None:
    """Ask for a name, and show the form for a new event, starting as a mixer with these rules."""
    if name := await organiser.dialogs.ask("Create an event", "The event's name:"):
        await _create(organiser, _new_plan(clean_text(name, 80), "mixer", rules, _USUAL_ROUNDS))


async def create_like(organiser: Organiser, event: int) -> None:
    """Show the form for a new event, filled in with this event's settings except its start."""
    detail = await organiser.detail(event)
    await _create(organiser, replace(detail.plan, at=""))


async def create_knockout(organiser: Organiser, event: int) -> None:
    """Show the form for a knockout with this event's rules, seeded from its series' total."""
    source = (await organiser.detail(event)).plan
    name = clean_text(f"{source.event[:30]} knockout")
    plan = _new_plan(name, "knockout", source.rules, rounds=0)
    plan = replace(plan, break_seconds=source.break_seconds, seeds_from=source.event)
    await _create(organiser, plan)


async def _create(organiser: Organiser, plan: wire.Create) -> None:
    form = _PlanForm(organiser, plan)
    await organiser.fill("A new event", form.fields, "Create it", lambda: form.plan)


async def edit_event(organiser: Organiser, event: int) -> None:
    """Show the form with an event's settings, and send those that the organiser changes."""
    before = (await organiser.detail(event)).plan
    form = _PlanForm(organiser, before)

    def changes() -> wire.Edit:
        changed = {
            key: new for key, new in asdict(form.plan).items() if new != getattr(before, key)
        }
        new_name = changed.pop("event", "")
        return wire.Edit(f"event-{event}", new_name=new_name, **changed)

    await organiser.fill("Settings", form.fields, "Save the changes", changes)


class _PlanForm:
    """The form's fields, and in `plan` the settings as they have been filled in so far."""

    def __init__(self, organiser: Organiser, plan: wire.Create) -> None:
        self._organiser = organiser
        self._dialogs = organiser.dialogs
        self.plan = plan

    def _set(self, **changes: Any) -> None:
        self.plan = replace(self.plan, **changes)

    def fields(self) -> list[MenuItem[MenuAction]]:
        """List an item for each setting that applies to the plan's format."""
        plan = self.plan
        items: list[MenuItem[MenuAction]] = [
            MenuItem("Name", self._ask_name, clean_text(plan.event, 40)),
            MenuItem("Format", self._pick_format, plan.format or ""),
            MenuItem("Rules", self._edit_rules, rules_title(plan.rules) if plan.rules else ""),
            MenuItem("Starts", self._ask_start, clean_text(plan.at or "when an organiser says so")),
        ]
        if plan.format == "knockout":
            seeds = clean_text(plan.seeds_from, 40) or "the teams as they are entered"
            items.append(MenuItem("Seeded from", self._pick_seeds, seeds))
        else:
            items.append(self._number_item("Rounds", "rounds", "as many as it needs"))
        if plan.seeds_from:
            items.append(self._number_item("How many qualify", "top", "everyone"))
            items.append(self._number_item("Best nights that count", "best", "all"))
        if plan.format == "league":
            items.append(self._number_item("Days between nights", "every_days", ""))
        if plan.format in ("mixer", "swiss"):
            items.append(self._switch_item("Every week", "weekly"))
        if plan.format == "mixer":
            items.append(self._switch_item("House bots", "house_bots"))
        return [
            *items,
            self._number_item("Minutes for a round", "round_seconds", "no limit", unit=60),
            self._number_item("Seconds of break", "break_seconds", "none"),
            self._number_item("Seconds a seat is kept", "grace_seconds", "the lobby's usual"),
        ]

    def _number_item(
        self, label: str, field: str, zero: str, unit: int = 1
    ) -> MenuItem[MenuAction]:
        """Make the item for a numeric field, which is shown and typed in multiples of `unit`.

        `zero` says what 0 means, and is empty if 0 is not allowed.
        """
        value = getattr(self.plan, field) or 0

        async def change() -> None:
            question = f"{label}, or 0 for {zero}:" if zero else f"{label}:"
            least = 0 if zero else 1
            typed = await self._organiser.number(label, question, None, least)
            if typed is not None:
                self._set(**{field: typed * unit})

        return MenuItem(label, change, f"{value / unit:g}" if value else zero)

    def _switch_item(self, label: str, field: str) -> MenuItem[MenuAction]:
        """Make the item that turns a field on and off."""
        is_on = bool(getattr(self.plan, field))

        async def toggle() -> None:
            self._set(**{field: not is_on})

        return MenuItem(label, toggle, "yes" if is_on else "no")

    async def _ask_name(self) -> None:
        if name := await self._dialogs.ask("Name", "The event's name:", self.plan.event):
            self._set(event=clean_text(name, 80))

    async def _ask_start(self) -> None:
        question = "When does it start? Like 19:30, Tuesday 19:30 or 2027-01-05 19:30, or none:"
        if typed := await self._dialogs.ask("Starts", question, self.plan.at or ""):
            self._set(at="" if typed.strip().lower() == "none" else clean_text(typed, 80))

    async def _pick_format(self) -> None:
        """Ask for a format, and reset the settings that depend on it."""
        kind = await self._organiser.pick("Format", _FORMATS)
        if kind and kind != self.plan.format:
            is_one_night = kind in ("mixer", "swiss")
            self._set(format=kind, seeds_from="", top=0, best=0, house_bots=False)
            self._set(weekly=self.plan.weekly and is_one_night)
            self._set(rounds=(self.plan.rounds or _USUAL_ROUNDS) if is_one_night else 0)

    async def _edit_rules(self) -> None:
        self._set(rules=await edit_rules(self._dialogs, self.plan.rules or Rules()))

    async def _pick_seeds(self) -> None:
        hall = self._organiser.hall
        listed = hall.events.listed.events if hall.events.listed else ()
        past = (await ask(hall, wire.AskPast(), wire.PastEvents)).events
        names = dict.fromkeys(
            event.name for event in (*listed, *past) if event.state != "signing-up"
        )
        items = [MenuItem(clean_text(name, 40), name, "the season's total") for name in names]
        items.append(MenuItem("The teams as they are entered", ""))
        if (source := await self._organiser.pick("Seeded from", items)) is not None:
            self._set(seeds_from=source, top=0, best=0)
