"""The league's report as one page with no scripts, which loads nothing."""

import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from kq_agents.league.ratings import BASE
from kq_agents.league.standings import Standings

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1d232b; background: #fff; max-width: 62rem; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: break-word }
h1 { margin-bottom: 0; font-size: clamp(1.3rem, 5vw, 2rem) }
h2 { margin: 2.2rem 0 .3rem } p { color: #4a5562; margin: .3rem 0 1rem }
.scroll { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .35rem .7rem; text-align: left; border-bottom: 1px solid #dde2e8 }
.matrix td, .matrix thead th { text-align: center; border: 2px solid #fff } .matrix td { white-space: nowrap }
.matrix th { max-width: 9rem; overflow-wrap: anywhere; min-width: 5.5rem }
.matrix tbody th { position: sticky; left: 0; background: #fff }
small { display: block; font-size: .75rem } svg { display: block; width: 100%; font-size: 14px; overflow: visible }
.tick { font-size: 12px } @media (max-width: 30rem) { .tick:nth-of-type(even) { display: none } }
"""
_ROW = 42
_LONGEST_LABEL = 40


def page(table: Standings) -> str:
    rules, anchors = table["rules"], table["anchors"]
    title = escape(f"KillQuest league: {table['scenario']}")
    about = (
        f"Rules: {rules['name']}, version {rules['version']} ({rules['fingerprint']}). KillQuest {table['killquest']}."
        f" Seed {table['seed']}. Every seed is played twice, with seats and rosters exchanged."
    )
    if remote := [bot["name"] for bot in table["bots"] if bot["remote"]]:
        about += f" But no seed is played twice by a remote bot ({', '.join(remote)}): each game has its own."
    scale = (
        f"Bradley-Terry ratings with 95% bootstrap intervals; 400 points are odds of ten to one. {anchors[0]} stands at"
        f" {BASE:.0f}. The anchors ({', '.join(anchors)}; grey) are rated among themselves, and the rest against them."
    )
    bots = [
        (f"{rank}. {bot['name']}", f"{bot['rating']:.0f}", f"{bot['low']:.0f} to {bot['high']:.0f}", *_facts(bot))
        for rank, bot in enumerate(table["bots"], 1)
    ]
    forfeits = [(row["bot"], row["opponent"], row["games"], row["reason"]) for row in table["forfeits"]]
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{_STYLE}</style>
<h1>{title}</h1><p>{escape(about)}</p>
<h2>Ratings</h2><p>{escape(scale)}</p>
{_rating_plot(table)}
{_table(("Bot", "Rating", "Interval", "Play", "Version", "Fingerprint", "Forfeits"), bots)}
<h2>Pairings</h2><p>The share of games that the row's bot won, its 95% interval, and wins, draws and losses.</p>
{_matrix(table)}
<h2>Forfeits</h2>{_table(("Bot", "Against", "Games", "Reason"), forfeits) if forfeits else "<p>None.</p>"}
</html>
"""


def _facts(bot: dict[str, Any]) -> list[Any]:
    return [bot[key] for key in ("play", "version", "fingerprint", "forfeits")]


def _cells(tag: str, values: Iterable[Any]) -> str:
    return "".join(f"<{tag}>{escape(str(value))}</{tag}>" for value in values)


def _table(heads: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    body = "\n".join(f"<tr>{_cells('td', row)}</tr>" for row in rows)
    return f'<div class="scroll"><table><thead><tr>{_cells("th", heads)}</tr></thead>\n{body}</table></div>'


def _rating_plot(table: Standings) -> str:
    bots = table["bots"]
    low, high = min(bot["low"] for bot in bots), max(bot["high"] for bot in bots)
    gap = next((gap for gap in (10, 25, 50, 100, 200, 400) if (high - low) / gap <= 9), 1000)
    ticks = range(math.floor(low / gap) * gap, (math.floor(high / gap) + 1) * gap + 1, gap)
    bottom = _ROW * len(bots)

    def x(rating: float) -> str:
        """As a share of the width, so that the plot fits any screen and its words keep their size."""
        return f"{4 + 92 * (rating - ticks[0]) / (ticks[-1] - ticks[0]):.1f}%"

    marks = [
        f'<line x1="{x(tick)}" x2="{x(tick)}" y2="{bottom}" stroke="#dde2e8"/>'
        f'<text class="tick" x="{x(tick)}" y="{bottom + 18}" text-anchor="middle" fill="#4a5562">{tick}</text>'
        for tick in ticks
    ]
    for row, bot in enumerate(bots):
        y, name = _ROW * row + 28, bot["name"]
        colour = "#77828f" if name in table["anchors"] else "#1769c2"
        label = name if len(name) <= _LONGEST_LABEL else "…" + name[1 - _LONGEST_LABEL :]
        marks.append(
            f'<text y="{y - 11}">{escape(label)}</text>'
            f'<line x2="100%" y1="{y}" y2="{y}" stroke="#eef1f4"/>'
            f'<line x1="{x(bot["low"])}" x2="{x(bot["high"])}" y1="{y}" y2="{y}" stroke="{colour}" stroke-width="3"/>'
            f'<circle cx="{x(bot["rating"])}" cy="{y}" r="4.5" fill="{colour}"/>'
        )
    opening = f'<svg height="{bottom + 40}" role="img" aria-label="Ratings and their intervals">'
    return "\n".join([opening, *marks, "</svg>"])


def _matrix(table: Standings) -> str:
    names = [bot["name"] for bot in table["bots"]]
    pairings = {(each["bot"], each["opponent"]): each for each in table["pairings"]}
    rows = "\n".join(
        f"<tr>{_cells('th', [f'{rank}. {a}'])}{''.join(_heat(pairings.get((a, b))) for b in names)}</tr>"
        for rank, a in enumerate(names, 1)
    )
    heads = _cells("th", ["", *(f"v {name}" for name in names)])
    return f'<div class="scroll"><table class="matrix"><thead><tr>{heads}</tr></thead>\n{rows}</table></div>'


def _heat(pairing: dict[str, Any] | None) -> str:
    if pairing is None:
        return "<td></td>"
    lead = (pairing["wins"] - pairing["losses"]) / pairing["games"]
    return (
        f'<td style="background: hsl({210 if lead > 0 else 25} 80% {97 - 27 * abs(lead):.0f}%)">'
        f"<b>{pairing['rate']:.1%}</b><small>{pairing['low']:.1%} to {pairing['high']:.1%}</small>"
        f"<small>{pairing['wins']} / {pairing['draws']} / {pairing['losses']}</small></td>"
    )
