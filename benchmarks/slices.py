"""How a bot fares in each kind of battle of a ruleset's `anything` scenario, and what it does there."""

import argparse
import functools
import itertools
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_agents.match import Match, Result, Score
from kq_agents.typed import load_typed
from kq_env import KillQuestError, load_scenario, scenario_from
from kq_env.api.bots import Bot
from kq_env.api.engine import Engine
from kq_env.api.team import TeamView
from kq_env.arena.state import MAX_ACTIONS
from kq_env.rulesets.base import AnyRuleset
from kq_env.scenarios import Scenario
from kq_env.scenarios.files import locate, read_toml

RULESETS = ("killquest", "killsplosion", "vgq", "sskiller", "quest")
BANDS = {  # the least of each
    "Team size": (1, 2, 3, 5, 9),
    "Squares": (36, 200, 400, 600),
    "Funds": (500, 2000, 5000, 10_000),
    "Funds for each fighter": (0, 300, 750, 2000),
}
DRAWN_MAPS = ("crossroads", "vault")
WIDTH = 256  # games in play at once. The last long games of a run cost mostly Python, so there should be few runs
Slice = tuple[str, int]  # a measure, and the least of its band
ALL: Slice = "All", 0


class Waiter:
    """A team that only waits."""

    def act(self, team: TeamView) -> NDArray[np.int64]:
        return np.zeros((len(team.records), team.size), np.int64)


class Counted:
    """A bot, with a count of how often each kind of action is open to one of its fighters, and is taken."""

    def __init__(self, bot: Bot, ruleset: AnyRuleset) -> None:
        table = ruleset.actions
        names = [re.sub(r"_\d+$", "", table.verb_names[verb]) for verb in table.verbs]
        self.bot, self.kinds = bot, list(dict.fromkeys(names))
        self._kind_of = np.array([self.kinds.index(name) for name in names])
        members = np.zeros((len(self.kinds), MAX_ACTIONS), np.bool_)
        members[self._kind_of, np.arange(len(names))] = True
        self._members = np.packbits(members, axis=1, bitorder="little").view(np.uint64)
        self.open, self.taken = np.zeros((2, len(self.kinds)), np.int64)

    def act(self, team: TeamView) -> NDArray[np.integer]:
        actions = self.bot.act(team)
        first = team.records["first"][0, team.records["team"][0]]
        legal = np.ascontiguousarray(team.records["choices"]["legal"][:, first : first + team.size]).view(np.uint64)
        deciding = (legal[..., 0] > 1) | legal[..., 1:].any(axis=-1)
        self.taken += np.bincount(self._kind_of[actions[deciding]], minlength=len(self.kinds))
        legal = legal[deciding]
        offered = np.zeros((len(legal), len(self.kinds)), np.bool_)
        for word in np.flatnonzero(self._members.any(axis=0)):
            kinds = np.flatnonzero(self._members[:, word])
            offered[:, kinds] |= legal[:, word, None] & self._members[kinds, word] != 0
        self.open += offered.sum(axis=0)
        return actions


def anything(ruleset: str, **keys: Any) -> Scenario:
    """A ruleset's widest scenario, with some of its keys replaced."""
    name = "anything" if ruleset == "killquest" else f"anything_{ruleset}"
    return scenario_from(read_toml(locate("scenario", name)) | keys, name) if keys else load_scenario(name)


def on_drawn_maps(ruleset: str) -> dict[str, Scenario]:
    """`anything`'s teams on each drawn map."""
    scenarios = {}
    for name in DRAWN_MAPS:
        drawing = locate("map", name).read_text()
        if ruleset != "killquest":  # only the walls, doors and starts are common to all
            drawing = re.sub(r"[^-+|#D12\s]", " ", drawing)
        scenarios[name] = anything(ruleset, map={"drawing": drawing})
    return scenarios


@functools.cache
def _engine(scenario: Scenario) -> Engine:
    return Engine(scenario, 1)


@functools.cache
def slices_of(scenario: Scenario, seed: int) -> list[Slice]:
    """Those that a seed's game falls in."""
    engine = _engine(scenario)
    engine.reset(seed)
    game = engine.game()
    terms = scenario.terms(game, 0)
    measures = {"Team size": terms.team_size, "Squares": game.world.width * game.world.height}
    if "funds" in terms.team_keys:
        measures |= {"Funds": terms.funds, "Funds for each fighter": terms.funds / terms.team_size}
    return [(name, max(band for band in BANDS[name] if band <= measure)) for name, measure in measures.items()]


def play_slices(match: Match, games: int, least: int = 0, measures: Sequence[str] = (*BANDS,)) -> dict[Slice, Score]:
    """The match's first `games`, whole and by slice. A slice with under `least` is filled up from later games."""
    counted_in: dict[int, list[Slice]] = {}
    measures = [name for name, _ in slices_of(match.scenario, match.seed_of(0)) if name in measures]
    counts = {(name, band): 0 for name in measures for band in BANDS[name]}
    for number in itertools.count(0, 2):  # a seed is played from both seats
        if number >= games and min(counts.values()) >= least:
            break
        slices = [each for each in slices_of(match.scenario, match.seed_of(number)) if each[0] in measures]
        slices = [each for each in slices if number < games or counts[each] < least]
        for each in slices:
            counts[each] += 2
        if slices:
            counted_in[number] = counted_in[number + 1] = [ALL, *slices] if number < games else slices
    results: dict[Slice, list[Result]] = defaultdict(list)
    for result in match.play(list(counted_in), WIDTH):
        for each in counted_in[result.number]:
            results[each].append(result)
    order = [ALL[0], *BANDS]
    return {each: Score.of(results[each]) for each in sorted(results, key=lambda it: (order.index(it[0]), it[1]))}


def label(each: Slice) -> str:
    name, least = each
    if each == ALL:
        return name
    most = next((band - 1 for band in BANDS[name] if band > least), None)
    return f"{name} {least:,}" + (" up" if most is None else "" if most == least else f" to {most:,}")


def scores_by_slice(
    bot: Bot, opponent: Bot, ruleset: str, games: int, least: int, seed: int
) -> Iterator[tuple[str, Score]]:
    for each, record in play_slices(Match(bot, opponent, anything(ruleset), seed), games, least).items():
        yield label(each), record


def scores_by_map(bot: Bot, opponent: Bot, ruleset: str, games: int, seed: int) -> Iterator[tuple[str, Score]]:
    for name, scenario in on_drawn_maps(ruleset).items():
        yield f"`{name}`", Score.of(Match(bot, opponent, scenario, seed).play(range(games), WIDTH))


def with_interval(record: Score) -> str:
    low, high = record.interval
    return f"{record.rate:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def print_heading(*columns: str) -> None:
    print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")


def print_scores(rows: Iterator[tuple[str, Score]]) -> None:
    for name, record in rows:
        print(f"| {name} | {record.games} | {with_interval(record)} | {record.draws / record.games:.1%} |", flush=True)


def print_no_fire(bot: Bot, ruleset: str, least: int, seed: int) -> None:
    scenario = anything(ruleset, fire=False)
    print_heading("No fire, against a team that waits", "Games", "Won (95% interval)", "Drawn or undecided")
    scores = play_slices(Match(bot, Waiter(), scenario, seed), least, least, ["Squares"])
    print_scores((label(each), record) for each, record in scores.items() if each != ALL)
    # One seat is enough, as the other would repeat the game.
    endings = [result.ending for result in Match(bot, bot, scenario, seed, team=0).play(range(least), WIDTH)]
    undecided = endings.count("undecided")
    print_heading("No fire", "Games", "Undecided (95% interval)")
    print(f"| Against itself | {least} | {with_interval(Score(undecided, least - undecided, 0))} |", flush=True)


def print_actions(counted: Counted) -> None:
    print_heading("Action", "Share of its choices", "Taken when open")
    used = [kind for kind in np.argsort(-counted.taken, kind="stable") if counted.taken[kind]]
    for kind in used:
        share, rate = counted.taken[kind] / counted.taken.sum(), counted.taken[kind] / counted.open[kind]
        print(f"| `{counted.kinds[kind]}` | {share:.2%} | {rate:.2%} |")
    unused = [counted.kinds[kind] for kind in np.flatnonzero((counted.open > 0) & (counted.taken == 0))]
    if unused:
        print("\nOpen, but never taken: " + ", ".join(f"`{name}`" for name in unused) + ".")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ruleset", choices=RULESETS, default="killquest")
    parser.add_argument("--games", type=positive, default=2000, help="of `anything`")
    parser.add_argument("--least", type=positive, help="games in each slice and on each map (default: a fifth as many)")
    parser.add_argument("--seed", type=int, default=0)


def main() -> None:
    parts = ("slices", "maps", "no-fire", "actions")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", help="a name or an .onnx file")
    parser.add_argument("opponent", nargs="?", default="hunter")
    add_options(parser)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="`actions` plays the games of `slices`")
    options = parser.parse_args()
    name, seed, least = options.ruleset, options.seed, options.least or -(-options.games // 5)
    ruleset = anything(name).ruleset
    bot, opponent = load_typed(options.bot, ruleset), load_typed(options.opponent, ruleset)
    counted = Counted(bot, ruleset)
    if {"slices", "maps", "actions"} & {*options.only}:
        print_heading(
            f"`{options.bot}` against `{options.opponent}`", "Games", "Won (95% interval)", "Drawn or undecided"
        )
    if "slices" in options.only or "actions" in options.only:
        print_scores(
            scores_by_slice(counted if "actions" in options.only else bot, opponent, name, options.games, least, seed)
        )
    if "maps" in options.only:
        print_scores(scores_by_map(bot, opponent, name, least, seed))
    if "no-fire" in options.only:
        print_no_fire(bot, name, least, seed)
    if "actions" in options.only:
        print_actions(counted)


if __name__ == "__main__":
    try:
        main()
    except KillQuestError as error:
        sys.exit(str(error))
