"""The frame and the style that all pages share, and small pieces of markup."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Final

from pitchnet.wording.text import clean_text
from pitchnet_lobby.settings import MAX_MOTD_CHARS, Settings

REFRESH_SECONDS: Final = 10

# The type grows with the window, so that one page suits a phone and a projector.
_STYLE: Final = """
:root { color-scheme: light dark; --felt: #17593a; --rule: #8884; --faint: #5c5c5c;
  --link: #17593a; font-size: clamp(100%, 1.25vw, 300%) }
@media (prefers-color-scheme: dark) { :root { --faint: #b0b0b0; --link: #7fd6a8 } }
body { font: 1rem/1.35 system-ui, sans-serif; margin: 0; overflow-wrap: anywhere }
header { background: var(--felt); color: #fff }
header > div, main { max-width: 76rem; margin: auto; padding: .5rem 1rem }
header > div, hgroup { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 1.25rem }
h1 { font-size: 1.4rem }
h1, header p, hgroup > * { margin: .15rem 0 }
h2 { font-size: 1.3rem; margin: 1.25rem 0 .25rem }
h3 { font-size: 1.05rem; margin: .75rem 0 .25rem }
a { color: var(--link) }
h1 a { color: inherit; text-decoration: none }
p, ul { margin: .4rem 0 }
section + section { margin-top: 2rem }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .4rem; text-align: left; border-bottom: 1px solid var(--rule) }
th, small, time, footer { color: var(--faint); font-size: .85rem; font-weight: normal }
td small { display: block }
th, .number { white-space: nowrap }
.number { text-align: right; width: 1% }
.columns { display: grid; gap: 0 2.5rem; align-items: start;
  grid-template-columns: repeat(auto-fill, minmax(min(30rem, 100%), 1fr)) }
.tables td { padding-block: .4rem; vertical-align: top }
.side { display: block }
summary { cursor: pointer; color: var(--link) }
footer { margin: 1.5rem 0 }
@media (min-width: 70rem) { th, td { padding-block: .08rem } h3 { margin-top: .4rem } }
@media (max-width: 30rem) { th, td { padding-inline: .2rem } th { font-size: .7rem }
  header > div, main { padding-inline: .6rem } }
"""


def document(settings: Settings, title: str, body: str, *, live: bool) -> str:
    """Links are all relative, so that they keep a sub-path and a members' link."""
    club = escape(clean_text(settings.name) or "Pitch club")
    motd = escape(clean_text(settings.motd, MAX_MOTD_CHARS))
    refresh = f'<meta http-equiv="refresh" content="{REFRESH_SECONDS}">' if live else ""
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
{refresh}
<link rel="icon" href="data:,">
<title>{club}: {escape(title)}</title>
<style>{_STYLE}</style>
<header><div><h1><a href="./">♠ {club}</a></h1><p>{motd}</p></div></header>
<main>
{body}
</main>
</html>
"""


def table(heads: str, rows: Iterable[str], empty: str = "No games yet.") -> str:
    body = "\n".join(f"<tr>{row}" for row in rows)
    return f"<table><thead><tr>{heads}<tbody>\n{body}</table>" if body else f"<p>{empty}</p>"


def number_heads(*heads: str) -> str:
    return "".join(f'<th class="number">{head}' for head in heads)


def number_cells(*numbers: object) -> str:
    return "".join(f'<td class="number">{number}' for number in numbers)


def names(players: Sequence[str], between: str = " &amp; ") -> str:
    return between.join(f"<bdi>{escape(name)}</bdi>" for name in players)


def bullets(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(line)}' for line in lines)}</ul>"
