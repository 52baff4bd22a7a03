"""The rules of a campaign. Each function returns a new `Campaign`, and touches no file."""

import random
from collections.abc import Sequence
from typing import cast

from kq_env.arena.state import DEAD, DRAW, TEAM_NAMES, UNDECIDED
from kq_env.errors import plain
from kq_env.handler.accounts import Goods, bill, succession_faults
from kq_env.handler.battles import on_terms, spec_of
from kq_env.handler.homecoming import come_home
from kq_env.handler.ledger import FORMAT, VERSION, Account, Campaign, Report, Team
from kq_env.handler.rosters import recruits
from kq_env.rulesets.killquest.gear.prices import dollars
from kq_env.rulesets.killquest.muster import roster_faults
from kq_env.rulesets.killquest.roster import FighterEntry, Roster
from kq_env.rulesets.killquest.ruleset import KillQuest
from kq_env.rulesets.killquest.state import Game
from kq_env.rulesets.killquest.victory import bounty
from kq_env.scenarios import Scenario, load_scenario
from kq_env.scenarios.files import Source, checked, refuse

DEFAULT_BOT = "tactician"
SALVAGE_ROUNDS = 40  # unless the scenario says otherwise
BRIBE_STEP = 100  # WIN-11: dollars


def new_campaign(
    scenario: Source | Scenario = "killzone", funds: int | None = None, salvage: int | None = None, seed: int = 0
) -> Campaign:
    """Begin a campaign. Every team has the starting fund, less the price of any roster that the scenario gives it.

    This is rule WIN-4.

    Args:
        scenario: A KILLQUEST scenario, used for every battle.
        funds: The starting fund, in dollars. None takes the scenario's.
        salvage: Rounds for which the winners may collect gear. None takes the scenario's `salvage_rounds`, or 40.
        seed: Seeds the battles and the shopping.
    """
    scenario = load_scenario(scenario)
    if salvage is None and "salvage_rounds" not in spec_of(scenario).model_fields_set:
        salvage = SALVAGE_ROUNDS
    scenario = on_terms(scenario, funds=funds, salvage_rounds=salvage)
    keys = spec_of(scenario)
    blank = {"bot": DEFAULT_BOT, "shopping": "quick", "spent": 0, "ready": False, "fighters": [], "store": {}}
    table = {
        "format": FORMAT,
        "version": VERSION,
        "scenario": scenario.name,
        "keys": keys,
        "drawing": scenario.drawing,
        "seed": seed,
        "battles": [],
        "teams": [{**blank, "size": size, "purse": keys.funds * 100} for size in scenario.sizes],
    }
    campaign = checked(Campaign, table, "campaign")
    for seat, given in enumerate(scenario.rosters):
        for roster in given[:1]:
            campaign = refit(campaign, seat, cast(Roster, roster).fighters, roster.name)
    return campaign


def luck(campaign: Campaign, purpose: object) -> random.Random:
    """Dice for one job before the next battle. They are the same however often the campaign has been stopped."""
    return random.Random(f"{campaign.seed} {len(campaign.battles)} {purpose}")


def line_up(campaign: Campaign, seat: int) -> list[FighterEntry]:
    """A team's fighters, with a free recruit in each empty place."""
    team = campaign.teams[seat]
    names = [entry.name for entry in team.fighters]
    return [*team.fighters, *recruits(team.size - len(names), luck(campaign, f"names {seat}"), names)]


def bribe_of(campaign: Campaign, seat: int) -> int:
    """WIN-11: as much of its standing bribe as a team can pay, in cents."""
    affordable = campaign.teams[seat].purse // 100 // BRIBE_STEP * BRIBE_STEP
    return min(campaign.keys.teams[seat].bribe, affordable) * 100


def _with_veterans(team: Team, fighters: Sequence[FighterEntry]) -> list[FighterEntry]:
    """A fighter with a survivor's name, however it is spelt, is that veteran."""
    veterans = [entry for entry in team.fighters if entry.veteran]
    known = {plain(entry.name) or entry.name: {"name": entry.name, "veteran": True} for entry in veterans}
    return [entry.model_copy(update=known.get(plain(entry.name) or entry.name)) for entry in fighters]


def refit_faults(team: Team, fighters: Sequence[FighterEntry]) -> list[str]:
    """Every reason why a team cannot field these fighters next."""
    veterans, wanted = [entry for entry in team.fighters if entry.veteran], _with_veterans(team, fighters)
    cents, _ = bill(team.fighters, team.store, wanted)
    faults = succession_faults(veterans, wanted) + roster_faults(Roster.model_construct(fighters=wanted), None)
    if not 1 <= len(wanted) <= team.size:
        faults.append(f"fighters: {len(wanted)}, where the team may have from 1 to {team.size}")
    if cents > team.purse:
        faults.append(f"over budget: the changes cost {dollars(cents)}, and the purse holds {dollars(team.purse)}")
    return faults


def refit(campaign: Campaign, seat: int, fighters: Sequence[FighterEntry], where: object = "team") -> Campaign:
    """WIN-9: field these fighters in the next battle, and pay for whatever the team did not already have."""
    team = campaign.teams[seat]
    refuse(where, refit_faults(team, fighters))
    wanted = _with_veterans(team, fighters)
    cents, store = bill(team.fighters, team.store, wanted)
    paid = team.but(fighters=wanted, store=store, purse=team.purse - cents, spent=team.spent + cents, ready=True)
    return campaign.with_team(seat, paid)


def next_battle(campaign: Campaign) -> Scenario:
    """The scenario of the next battle, once every team is ready."""
    for seat in range(len(campaign.teams)):
        campaign = campaign.with_terms(seat, bribe=bribe_of(campaign, seat) // 100)
    return campaign.battlefield()


def settle(campaign: Campaign, game: Game) -> Campaign:
    """Enter a finished game of `next_battle` in the books."""
    teams, accounts = zip(*(_settle_team(campaign, game, seat) for seat in range(len(campaign.teams))), strict=True)
    result = {DRAW: "draw", UNDECIDED: "undecided", **dict(enumerate(TEAM_NAMES))}[game.outcome]
    report = Report(seed=game.seed, rules=KillQuest.version, result=result, rounds=game.world.round, accounts=accounts)
    return campaign.but(teams=list(teams), battles=[*campaign.battles, report])


def _settle_team(campaign: Campaign, game: Game, seat: int) -> tuple[Team, Account]:
    """WIN-3, WIN-5, WIN-13: whoever lives comes home, with any treasure; only a winner has bounty."""
    team, bribe = campaign.teams[seat], bribe_of(campaign, seat)
    survivors, dead, store = [], [], Goods({} if game.outcome == DRAW else team.store)
    for index, entry in enumerate(team.fighters, game.world.first[seat]):
        if game.world.fighters[index].status == DEAD:
            dead.append(entry.name)
        else:
            veteran, goods = come_home(entry, game.world.fighters[index])
            survivors.append(veteran)
            store += goods
    income = {
        "bounty": bounty(game, seat),
        "treasure": game.cash[seat] * 100,
    }
    income["backing"] = _backing(game.outcome, seat, team.purse - bribe, campaign.keys.funds * 100)
    purse = team.purse - bribe + sum(income.values())
    account = Account(bot=team.bot, spent=team.spent, bribe=bribe, worth=team.worth, dead=dead, purse=purse, **income)
    return team.but(fighters=survivors, store=dict(store), purse=purse, spent=0, ready=False), account


def _backing(outcome: int, seat: int, savings: int, fund: int) -> int:
    """WIN-2: after a draw a team has the starting fund and no more. Our ruling: a beaten team has at least that."""
    if outcome == DRAW:
        return fund - savings
    return 0 if outcome in (seat, UNDECIDED) else max(0, fund - savings)
