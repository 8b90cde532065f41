"""The commented settings file that `pitchnet-lobby sample` prints."""

import json
import textwrap

from pitchnet_lobby.config import ENVIRONMENT_PREFIX, FILE_VERSION
from pitchnet_lobby.settings import DEFAULTS, FIELDS


def sample() -> str:
    """A settings file that changes nothing until a line is uncommented."""
    opening = (
        "Settings for pitchnet-lobby, each at its default. Give this file with --config, and try "
        "it with `pitchnet-lobby check`. Each key is also a flag (--max-connections) and a "
        f"variable ({ENVIRONMENT_PREFIX}MAX_CONNECTIONS). Paths start from this file's folder."
    )
    blocks = [_comment(opening), f"version = {FILE_VERSION}"]
    for name, (_, meta) in FIELDS.items():
        default = json.dumps(getattr(DEFAULTS, name))
        blocks.append(f"{_comment(meta.description or '')}\n#{name} = {default}")
    return "\n\n".join(blocks) + "\n"


def _comment(text: str) -> str:
    return textwrap.fill(text, 88, initial_indent="# ", subsequent_indent="# ")
