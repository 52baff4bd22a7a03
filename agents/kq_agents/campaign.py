"""Have bots shop for a campaign's teams and fight its battles."""

from collections.abc import Sequence
from typing import cast

from kq_agents.draft import search
from kq_agents.typed import load_typed
from kq_env.api.bots import Bot, bot_names, split_level
from kq_env.arena.dice import HELD_OUT_SEEDS, MAX_SEED
from kq_env.arena.state import TEAM_NAMES
from kq_env.errors import KillQuestError, match_name, plain
from kq_env.handler.battles import fight, on_terms
from kq_env.handler.campaign import bribe_of, line_up, luck, next_battle, refit, settle
from kq_env.handler.ledger import SHOPPING, Campaign
from kq_env.handler.provisioning import provision
from kq_env.rulesets.killquest.state import Game

SEARCH_BUDGET = 10_000  # battles, each time that a team shops by search


def _for_each_team(campaign: Campaign, what: str, given: Sequence[str]) -> list[str]:
    count = len(campaign.teams)
    if len(given) not in (1, count):
        raise KillQuestError(f"give one {what} for all, or one for each of the {count} teams, not {len(given)}")
    return list(given) * (count // len(given))


def appoint(campaign: Campaign, bots: Sequence[str] = (), shopping: Sequence[str] = ()) -> Campaign:
    """Return the campaign with other bots playing for its teams, or with other ways of shopping.

    `bots` and `shopping` ("quick" or "search") each list one value for all teams, or one for each.
    """
    ways = [match_name("way of shopping", way, SHOPPING) for way in shopping]
    for key, given in (("bot", bots), ("shopping", ways)):
        for seat, value in enumerate(_for_each_team(campaign, key, given) if given else ()):
            campaign = campaign.with_team(seat, campaign.teams[seat].but(**{key: value}))
    return campaign


def load_bots(campaign: Campaign, trusted: bool = False) -> list[Bot]:
    """Load each team's bot, for `play_battle`.

    A campaign file may come from anyone, so a policy file, URL or module named in it is refused unless `trusted`.
    """
    installed, ruleset = set(map(plain, bot_names())), campaign.setting().ruleset
    for name, team in zip(TEAM_NAMES, campaign.teams, strict=False):
        if not trusted and (
            plain(split_level(team.bot)[0]) not in installed or any(mark in team.bot for mark in "./\\:")
        ):
            raise KillQuestError(f"{name} was played by {team.bot!r}, which is not an installed bot: give --bot again")
    return [load_typed(team.bot, ruleset) for team in campaign.teams]


def shop(campaign: Campaign, seat: int, bot: Bot, budget: int = SEARCH_BUDGET) -> Campaign:
    """Spend a team's purse, all but its bribe."""
    team, fighters, rng = campaign.teams[seat], line_up(campaign, seat), luck(campaign, f"shopping {seat}")
    cents = team.purse - bribe_of(campaign, seat)
    if team.shopping == "search":
        wanted = search(fighters, cents, on_terms(campaign.setting(), salvage_rounds=0), seat, bot, budget, rng)
    else:
        wanted = provision(fighters, cents, campaign.keys, rng)
    return refit(campaign, seat, wanted)


def play_battle(campaign: Campaign, bots: Sequence[Bot], budget: int = SEARCH_BUDGET) -> Campaign:
    """Play one battle with a bot for each team, and return the campaign after it.

    Teams that are not yet ready shop first. `budget` is the battles that a team shopping by "search" may try.
    """
    for seat, team in enumerate(campaign.teams):
        if not team.ready:
            campaign = shop(campaign, seat, bots[seat], budget)
    seed = luck(campaign, "battle").randint(HELD_OUT_SEEDS, MAX_SEED)
    return settle(campaign, cast(Game, fight(next_battle(campaign), bots, [seed]).game()))
