"""`pitchnet rules`: explain a set of rules, list the presets or options, or save house rules."""

import argparse
import json
import shutil
import sys
import textwrap
from typing import Final

from pitchnet.errors import PitchError, UsageError
from pitchnet.rules import DEFAULT_PRESET, Rules, rules_title
from pitchnet.rules.explain import endless_warning, explain_lines, preset_and_changes
from pitchnet.rules.labels import OPTIONS, POINT_LABELS, PRESET_GROUPS
from pitchnet.rules.read import all_options, format_value
from pitchnet_client.cli.flags.ignored import add_ignored_flags
from pitchnet_client.cli.flags.rules import add_rules_arguments
from pitchnet_client.runtime.console import say
from pitchnet_client.storage.house_rules import load_rules, save_rules, saved_names

EXAMPLES: Final = """\
pitchnet rules ten-point                      a preset in plain words
pitchnet rules --list                         the presets, and your saved rules
pitchnet rules classic --options              every option, with its choices
pitchnet rules --rule target=21 --save ours   then: pitchnet play --rules ours
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet rules`."""
    parser.add_argument(
        "preset", nargs="?", metavar="PRESET", help=f"as for --rules (default: {DEFAULT_PRESET})"
    )
    add_rules_arguments(parser)
    parser.add_argument("--save", metavar="NAME", help="keep these rules, for --rules NAME")
    add_ignored_flags(parser, "--plain")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print every option as JSON")
    output.add_argument("--options", action="store_true", help="list every option and its choices")
    output.add_argument("--list", action="store_true", help="list the presets and saved rules")


def run(args: argparse.Namespace) -> int:
    """Print the rules in the form that the flags ask for, and with `--save` store them too."""
    if args.preset is not None and args.rules is not None:
        raise UsageError("Give either PRESET or --rules, not both.")
    rules = load_rules(args.rules if args.preset is None else args.preset, args.rule)
    saved_path = None if args.save is None else save_rules(args.save, rules)
    width = max(40, min(shutil.get_terminal_size().columns - 1, 100))
    if args.json:
        lines = [json.dumps(all_options(rules))]
    elif args.list:
        lines = _catalogue_lines(width)
    elif args.options:
        lines = _option_lines(rules, width)
    else:
        title = textwrap.wrap(f"{rules_title(rules)} ({preset_and_changes(rules)})", width)
        lines = [*title, "", *explain_lines(rules, width)]
    say("\n".join(lines))
    warning = endless_warning(rules)
    if warning and not args.json:
        say(textwrap.fill(warning, width), sys.stderr)
    if saved_path:
        say(f"Saved in {saved_path}. Play them with --rules {saved_path.stem}.", sys.stderr)
    return 0


def _catalogue_lines(width: int) -> list[str]:
    """List the presets under their headings, and then the player's saved rules."""
    lines: list[str] = []
    for heading, presets in PRESET_GROUPS.items():
        lines += ["", heading]
        for name, note in presets.items():
            lines += textwrap.wrap(f"  {name:<15} {note}", width, subsequent_indent=" " * 18)
    if names := saved_names():
        lines += ["", "Saved rules"]
    for name in names:
        try:
            lines.append(f"  {name:<15} {preset_and_changes(load_rules(name))}")
        except PitchError as error:
            lines.append(f"  {name:<15} {error}")
    return lines[1:]  # No blank line before the first heading.


def _option_lines(rules: Rules, width: int) -> list[str]:
    """List every option with its value in `rules`, its meaning and its choices."""
    lines = []
    for name, option in OPTIONS.items():
        notes = [option.meaning]
        notes += [f"{format_value(value)}: {means}" for value, means in option.choices.items()]
        if name == "points":
            notes.append(f"any of: {', '.join(POINT_LABELS)}")
        lines.append(f"{name}={format_value(getattr(rules, name))}")
        for note in notes:
            lines += textwrap.wrap(note, width, initial_indent=" " * 4, subsequent_indent=" " * 6)
    return lines
