"""A drafted team against `skirmish`'s own, and against every sensible team of DEX 20 fighters with .22s and dum-dums.

python benchmarks/drafting.py [--bot hunter] [--seed 0]
"""

import argparse
import itertools
from collections.abc import Iterator

from kq_agents.draft import DEFAULT_BUDGET, draft, trial
from kq_agents.match import Score
from kq_env.handler.catalogue import buy
from kq_env.handler.rosters import roster_text
from kq_env.rulesets.killquest.roster import FighterEntry, Roster

FUNDS, SIZE = 4400, 4
SCREENING_GAMES, GAMES = 300, 4000
CORE = ["raise dex"] * 11 + ["lower siz"] * 3 + ["buy .22 pistol", *["load dum-dum"] * 5, *["buy speed loader"] * 2]
EXTRAS = (
    [],
    ["fit scope"],
    ["buy body armour"],
    ["buy riot shield"],
    ["buy .22 pistol", "learn two weapons", "load dum-dum"],
)
SKILLS = ([], ["learn weapon"] * 2, ["learn weapon"] * 4, ["learn dodge"] * 2, ["learn weapon", "learn dodge"] * 2)


def plinkers() -> Iterator[Roster]:
    """Each way of dividing the spare money among IQ, skills and one extra, with what is left in CON and then STR."""
    for iq, extra, skills in itertools.product((0, 1, 3, 5, 7, 8), EXTRAS, SKILLS):
        entry: FighterEntry | None = FighterEntry(name="Plinker")
        for purchase in (*CORE, *["raise iq"] * iq, *extra, *skills):
            entry = entry and buy(entry, purchase, FUNDS * 100 // SIZE)
        if entry:
            for purchase in ["raise con"] * 11 + ["raise str"] * 11:
                entry = buy(entry, purchase, FUNDS * 100 // SIZE) or entry
            yield Roster(name="Plinkers", fighters=[entry] * SIZE)


def show(label: str, score: Score) -> None:
    low, high = score.interval
    print(f"{label}: {score.rate:.1%} ({low:.1%} to {high:.1%}) of {score.games} games")


def first_of(roster: Roster) -> str:
    return roster_text(roster).split("[[fighters]]")[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bot", default="hunter")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--budget", type=int, default=DEFAULT_BUDGET)
    options = parser.parse_args()
    team = draft(FUNDS, bot=options.bot, budget=options.budget, seed=options.seed)
    print(roster_text(team))

    def wins(roster: Roster, against: Roster | None = None) -> int:
        return trial(roster, against=against, bot=options.bot, games=SCREENING_GAMES, seed=1).wins

    def record(roster: Roster, against: Roster | None = None) -> Score:
        """On seeds that chose nothing, half from each seat."""
        terms = {"against": against, "bot": options.bot, "games": GAMES // 2}
        seats = [trial(roster, **terms, team=seat, seed=2 + seat) for seat in range(2)]
        return Score(*map(sum, zip(*seats, strict=True)))

    rivals = list(plinkers())
    best, nemesis = max(rivals, key=wins), min(rivals, key=lambda rival: wins(team, rival))
    print(f"Of {len(rivals)} .22 teams, the best against generated teams is four of:{first_of(best)}")
    print(f"The best against the drafted team is four of:{first_of(nemesis)}")
    show("The first against generated teams", record(best))
    show("Drafted against generated teams", record(team))
    show("Drafted against the first", record(team, best))
    show("Drafted against the second", record(team, nemesis))


if __name__ == "__main__":
    main()
