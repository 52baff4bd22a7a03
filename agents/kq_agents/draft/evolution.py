"""Breed teams, and let battles choose among them."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kq_agents.draft.genomes import Outfit, blend, first_outfit, reallot, vary
from kq_agents.draft.trials import WINS, TrialMatch, distinct_games, tally
from kq_agents.sharing import cores_for
from kq_agents.workers import Workers, checked_cores
from kq_env.api.bots import Bot, BotSpec, load_bot
from kq_env.api.engine import whole_number
from kq_env.api.team import team_number
from kq_env.arena.dice import MAX_SEED
from kq_env.handler.battles import on_terms, spec_of
from kq_env.handler.catalogue import weapon_of
from kq_env.handler.provisioning import allowances
from kq_env.handler.rosters import recruits
from kq_env.rulesets.killquest.gear.items import is_gun
from kq_env.rulesets.killquest.roster import FighterEntry, Roster
from kq_env.rulesets.schema import ScenarioFile
from kq_env.scenarios import Scenario
from kq_env.scenarios.files import Source, refuse

DEFAULT_BUDGET, MIN_BUDGET, MAX_BUDGET = 200_000, 100, 50_000_000  # battles
GENERATION_BATTLES = 6000
FEWEST_GENERATIONS = 4
BATTLES_PER_CANDIDATE = 64  # on average: those that do well in a heat go on to fight more
HEATS = 3  # each keeps the better half
FINAL_SHARE = 0.1  # of the budget, to choose among the last generation's best
SCEPTICISM = 30  # a record is judged as if it had this many more battles of the field's average result
MAJORITY = 0.7  # of the places after a heat, for teams of one style
REMEMBERED = 32  # past winners, the best of each style in each generation, that serve as rivals

Team = tuple[Outfit, ...]
Bout = tuple[bool, int, range]  # whether against the rivals; the seed; the games
Progress = Callable[[int], object]


class Fitness:
    """Half of the battles are against the scenario's own teams, and half against rivals that are known to be good."""

    def __init__(
        self, scenario: Scenario, seat: int, bot: Bot, rng: random.Random, progress: Progress, workers: Workers
    ) -> None:
        self.scenario, self.seat, self.bot, self.rng = scenario, seat, bot, rng
        self.progress, self.workers = progress, workers

    def best(self, teams: Sequence[Team], rivals: Sequence[Roster], battles: int) -> list[Team]:
        """Those left after the heats, best first. Exactly `battles` are fought."""
        records = np.zeros((len(teams), 3), np.int64)
        field, styles = np.arange(len(teams)), np.array([_shoots(team) for team in teams])
        for heat in range(HEATS):
            share = (battles + heat) // HEATS
            rosters = [_roster(teams[index]) for index in field.tolist()]
            records[field] += self._fight(rosters, rivals, share)
            wins, games = records[field, WINS], records[field].sum(axis=1)
            merit = (wins + SCEPTICISM * wins.sum() / games.sum()) / (games + SCEPTICISM)
            field = _better_half(field[np.argsort(-merit, kind="stable")], styles)
            self.progress(share)
        return [teams[index] for index in field.tolist()]

    def _fight(self, rosters: Sequence[Roster], rivals: Sequence[Roster], battles: int) -> NDArray[np.int64]:
        usual, parts, jobs = self.scenario, math.ceil(self.workers.ready / 2), list[Bout]()
        for with_rivals, count in (False, battles // 2), (True, battles - battles // 2):
            seed = self.rng.randrange(MAX_SEED)
            jobs += [(with_rivals, seed, distinct_games(count)[part::parts]) for part in range(parts)]
        sides = [
            [rosters if team == self.seat else others or own for team, own in enumerate(usual.rosters)]
            for others in ((), rivals)
        ]
        fight = partial(_bout, (usual.name, usual.spec, usual.drawing), sides, self.seat, self.bot)
        return np.asarray(np.sum(self.workers.map(fight, jobs), axis=0))


def _bout(
    terms: tuple[str, ScenarioFile, str | None], sides: Sequence[Any], seat: int, bot: Bot, bout: Bout
) -> NDArray[np.int64]:
    with_rivals, seed, games = bout
    scenario = Scenario(*terms, sides[with_rivals])  # unchecked, as veterans may be worth more than the funds
    return tally(TrialMatch(bot, bot, scenario, seed), seat, games)


def _shoots(team: Team) -> bool:
    weapons = [weapon_of(outfit.entry) for outfit in team]
    return 2 * sum(weapon is not None and is_gun(weapon.kind) for weapon in weapons) >= len(team)


def _better_half(ranked: NDArray[np.int64], styles: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Gunmen and brawlers each keep some places. If one kind died out, the other would never meet its best answer."""
    places, shoots = (len(ranked) + 1) // 2, styles[ranked]
    among_its_kind = np.where(shoots, shoots.cumsum(), (~shoots).cumsum())
    return ranked[np.argsort(among_its_kind > math.ceil(places * MAJORITY), kind="stable")[:places]]


def _roster(team: Team) -> Roster:
    return Roster.model_construct(fighters=[outfit.entry for outfit in team])


def _named(entry: FighterEntry, name: str) -> FighterEntry:
    return entry.model_copy(update={"name": name})


def _alike(change: Callable[..., Outfit], jobs: Iterable[tuple[Any, ...]], luck: float) -> Team:
    """Change every fighter with the same luck, so that twins stay twins and are worked out only once."""
    listed, team = list(jobs), list[Outfit]()
    for job in listed:
        twin = listed.index(job)
        team.append(team[twin] if twin < len(team) else change(*job, random.Random(luck)))
    return tuple(team)


def _offspring(parents: Sequence[Team], rng: random.Random) -> Callable[[], Team]:
    """Mostly the whole team changes in one way, as a change to one fighter takes many more battles to judge.

    All the luck is drawn now. The slow part is left to the function returned, which any process may call.
    """
    team, roll = rng.choice(parents), rng.random()
    bred: Callable[[], Team] = partial(tuple, team)
    if rng.random() < 0.5:
        bred = partial(_alike, blend, [*zip(team, rng.choice(parents), strict=True)], rng.random())
    if roll < 0.8 or len(team) == 1:
        return partial(_varied, bred, rng.random())
    team = bred()
    first, second = rng.sample(range(len(team)), 2)
    one, other, changed = team[first], team[second], list(team)
    if roll < 0.87:
        changed[first] = vary(one, rng)
    elif roll < 0.94:
        return partial(_alike, reallot, [(each, each.allowance, one.basket) for each in team], rng.random())
    else:
        gift = int(one.allowance * rng.uniform(0, 0.5))
        changed[first] = reallot(one, one.allowance - gift, one.basket, rng)
        changed[second] = reallot(other, other.allowance + gift, other.basket, rng)
    return partial(tuple, changed)


def _varied(bred: Callable[[], Team], luck: float) -> Team:
    return _alike(vary, zip(bred()), luck)


def _born(unborn: Sequence[Callable[[], Team]], workers: Workers) -> list[Team]:
    size = math.ceil(len(unborn) / workers.ready / 3)
    litters = workers.map(_call_each, (unborn[start : start + size] for start in range(0, len(unborn), size)))
    return [team for litter in litters for team in litter]


def _call_each(functions: Sequence[Callable[[], Team]]) -> list[Team]:
    return [function() for function in functions]


def search(
    fighters: Sequence[FighterEntry],
    cents: int,
    scenario: Scenario,
    seat: int,
    bot: Bot,
    budget: int,
    rng: random.Random,
    against: Sequence[Roster] = (),
    progress: Progress = lambda battles: None,
    so_far: Callable[[list[FighterEntry]], object] = lambda fighters: None,
    cores: int = 1,
) -> list[FighterEntry]:
    """The best that `budget` battles can find to make of some fighters, for at most `cents` more.

    `so_far` is given the best of each generation.
    """

    def named(team: Team) -> list[FighterEntry]:
        return [_named(outfit.entry, entry.name) for outfit, entry in zip(team, fighters, strict=True)]

    budget = whole_number("budget", budget, MIN_BUDGET, MAX_BUDGET)
    breeding = budget - int(budget * FINAL_SHARE)
    generations = max(FEWEST_GENERATIONS, breeding // GENERATION_BATTLES)
    battles = breeding // generations
    population = max(2**HEATS, battles // BATTLES_PER_CANDIDATE)
    shares = list(zip((_named(entry, "?") for entry in fighters), allowances(fighters, cents), strict=True))
    teams, champions = [_alike(first_outfit, shares, rng.random()) for _ in range(population)], list[Roster]()
    with Workers(cores_for([bot], cores), scenario) as workers:
        proving = Fitness(scenario, seat, bot, rng, progress, workers)
        for _ in range(generations):
            rivals = [*champions, *list(against) * max(1, len(champions))]
            parents = proving.best(teams, rivals, battles)
            so_far(named(parents[0]))
            leaders = {_shoots(team): _roster(team) for team in reversed(parents)}
            champions = [*champions, *leaders.values()][-REMEMBERED:]
            teams = [*parents, *_born([_offspring(parents, rng) for _ in range(population - len(parents))], workers)]
        return named(proving.best(parents, rivals, budget - generations * battles)[0])


def draft(
    funds: int | None = None,
    scenario: Source | Scenario = "skirmish",
    *,
    against: Sequence[Roster] = (),
    bot: BotSpec = "hunter",
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    team: int | str = "red",
    progress: Progress = lambda battles: None,
    so_far: Callable[[Roster], object] = lambda roster: None,
    cores: int | None = 1,
) -> Roster:
    """Search for a strong KILLQUEST roster by evolution, and return the best. The same seed gives the same roster.

    Args:
        funds: Dollars to spend, which the other teams get too. None takes the scenario's.
        scenario: Gives the team's size, the maps and the opponents.
        against: Rosters to prepare for, besides the scenario's own.
        bot: Plays every side of the battles.
        budget: How many battles the search plays.
        seed: Seeds the search.
        team: The team to draft for, by colour or number.
        progress: Called with a count of battles as they are played.
        so_far: Called with the best roster of each generation, so that a stopped search need not be lost.
        cores: How many processes share the work, if the bot is stateless. None is all. It changes no result.
    """
    scenario = on_terms(scenario, funds=funds)
    spec, seat = spec_of(scenario), team_number(scenario.teams, team)
    for rival in against:
        refuse(rival.name, scenario.ruleset.faults(rival, spec))
    rng, player = random.Random(whole_number("seed", seed, 0, MAX_SEED)), load_bot(bot, scenario.ruleset)
    bodies, cores = recruits(scenario.sizes[seat], rng), checked_cores(cores)

    def offer(fighters: list[FighterEntry]) -> None:
        so_far(Roster(name="Drafted (unfinished)", funds=spec.funds, fighters=fighters))

    fighters = search(bodies, spec.funds * 100, scenario, seat, player, budget, rng, against, progress, offer, cores)
    return Roster(name="Drafted", funds=spec.funds, fighters=fighters)
