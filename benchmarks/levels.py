"""How a bot's levels fare against `hunter` in each kind of battle, and whether they take their good shots."""

import argparse
import itertools
import sys
import tomllib

import numpy as np
import tomli_w
from numpy.typing import NDArray

from kq_agents.levels import RATES, Fallible, kind_of
from kq_agents.match import Match, Score
from kq_agents.protocol.options import living
from kq_agents.protocol.verbs import legal_sets, verbs_of
from kq_env import KillQuestError, load_bot
from kq_env.api.bots import LEVELS, Bot, bot_names
from kq_env.api.team import TeamView
from kq_env.arena.actions import WAIT
from slices import WIDTH, add_options, anything, print_heading, scores_by_map, scores_by_slice, with_interval

WIN_RATES = {"easy": 0.25, "normal": 0.55}  # against `hunter`, which calibration aims for
TRIAL_RATES = (0.0, 0.2, 0.45, 0.7, 1.0)
LEAST_RATE = 0.1  # so that a level makes some mistakes, however weak the bot
GOOD_SHOT = 0.5  # the chance to hit
SHOT_GAMES = 40  # the chances are worked out in plain Python


class ShotWatch:
    """A bot, with a count of what its fighters do when they have a good shot."""

    def __init__(self, bot: Bot) -> None:
        self.bot, self.shots, self.waits, self.attacks = bot, 0, 0, 0

    def act(self, team: TeamView) -> NDArray[np.integer]:
        actions, ruleset, verbs = self.bot.act(team), team.ruleset, verbs_of(team.ruleset)
        for game in np.flatnonzero(team.records["visible"]).tolist():
            view, legal = ruleset.world.at(team.records, game), legal_sets(ruleset, team.records[game:])
            for me in living(view):
                attacks = np.flatnonzero(verbs.attacks(view, me, legal[me])).tolist()
                if any(ruleset.chance(view, me, attack) >= GOOD_SHOT for attack in attacks):
                    action = actions[game, me - view.first[view.team]]
                    self.shots += 1
                    self.waits += action == WAIT
                    self.attacks += verbs.at_enemy[action]
        return actions


def calibrated(bot: Bot, ruleset: str, games: int, seed: int) -> dict[str, float]:
    """The rates of lapses that give `WIN_RATES`, read off a curve through the log odds of winning at a few rates."""
    matches = (Match(Fallible(bot, rate), "hunter", anything(ruleset), seed) for rate in TRIAL_RATES)
    wins = np.array([Score.of(match.play(range(games), WIDTH)).wins for match in matches])
    won = (wins + 0.5) / (games + 1)
    print("Lapses and wins:", ", ".join(f"{rate} {share:.1%}" for rate, share in zip(TRIAL_RATES, won, strict=True)))
    curve = np.polynomial.Polynomial.fit(TRIAL_RATES, np.log(won / (1 - won)), 2, w=np.sqrt(won * (1 - won)))
    rates = np.arange(round(100 * LEAST_RATE), 101) / 100
    expected = 1 / (1 + np.exp(-curve(rates)))
    return {level: float(rates[np.abs(expected - aim).argmin()]) for level, aim in WIN_RATES.items()}


def save_rates(bot: Bot, ruleset: str, rates: dict[str, float]) -> None:
    text = RATES.read_text()
    table = tomllib.loads(text)
    table.setdefault(kind_of(bot), {})[ruleset] = rates
    RATES.write_text(text.partition("\n")[0] + "\n" + tomli_w.dumps(table))


def print_levels(bots: dict[str, Bot], ruleset: str, games: int, least: int, seed: int) -> None:
    hunter = load_bot("hunter")
    columns = [
        dict(
            [
                *scores_by_slice(bot, hunter, ruleset, games, least, seed),
                *scores_by_map(bot, hunter, ruleset, least, seed),
            ]
        )
        for bot in bots.values()
    ]
    print_heading("Won against `hunter` (95% interval)", "Games", *bots, "In order")
    for name in columns[0]:
        records = [column[name] for column in columns]
        ordered = all(weaker.rate < stronger.rate for weaker, stronger in itertools.pairwise(records))
        cells = [name, str(records[0].games), *map(with_interval, records), "yes" if ordered else "NO"]
        print(f"| {' | '.join(cells)} |", flush=True)


def print_shots(bots: dict[str, Bot], ruleset: str, seed: int) -> None:
    print_heading("Level", "Good shots", "Waits", "Attacks an enemy")
    for level, bot in bots.items():
        watch = ShotWatch(bot)
        list(Match(watch, "hunter", anything(ruleset), seed, team=0).play(range(SHOT_GAMES)))
        print(f"| {level} | {watch.shots} | {watch.waits / watch.shots:.1%} | {watch.attacks / watch.shots:.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", help="a name or an .onnx file")
    add_options(parser)
    parser.add_argument("--calibrate", action="store_true", help="only find and save its rates, on seeds of their own")
    options = parser.parse_args()
    name, ruleset, games, seed = options.bot, options.ruleset, options.games, options.seed
    if options.calibrate:
        bot = load_bot(f"{name}#hard", anything(ruleset).ruleset)
        rates = calibrated(bot, ruleset, -(-games // 2), seed + 1_000_000)
        if name in bot_names():
            save_rates(bot, ruleset, rates)
        print(f"Saved in {RATES}:" if name in bot_names() else "For `Fallible(bot, rate)`:", rates)
    else:
        bots = {level: load_bot(f"{name}#{level}", anything(ruleset).ruleset) for level in LEVELS}
        print_levels(bots, ruleset, games, options.least or -(-games // 5), seed)
        print_shots(bots, ruleset, seed)


if __name__ == "__main__":
    try:
        main()
    except KillQuestError as error:
        sys.exit(str(error))
