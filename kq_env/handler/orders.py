"""What a person asks of a saved campaign."""

from pathlib import Path

from kq_env.arena.state import TEAM_NAMES
from kq_env.errors import KillQuestError
from kq_env.handler.campaign import line_up, new_campaign, refit, refit_faults
from kq_env.handler.ledger import Campaign, load_campaign
from kq_env.handler.rosters import save_roster
from kq_env.rulesets.killquest.roster import Roster
from kq_env.scenarios import load_scenario
from kq_env.scenarios.files import Source, checked, locate, read_toml, refuse
from kq_env.scenarios.rosters import ruleset_of


def open_campaign(
    path: Path, scenario: Source | None, funds: int | None, salvage: int | None, seed: int | None
) -> Campaign:
    """A new campaign on these terms; or the one in the file, provided that those given are its own."""
    if not path.exists():
        return new_campaign(scenario or "killzone", funds, salvage, seed or 0)
    campaign = load_campaign(path)
    terms = {
        "scenario": (scenario and load_scenario(scenario).name, campaign.scenario),
        "funds": (funds, campaign.keys.funds),
        "salvage": (salvage, campaign.keys.salvage_rounds),
        "seed": (seed, campaign.seed),
    }
    refuse(
        path,
        (
            f"holds a campaign with {name} {held}, not {asked}, and is left as it is; name a new file"
            for name, (asked, held) in terms.items()
            if asked not in (None, held)
        ),
    )
    return campaign


def give_orders(
    campaign: Campaign, seat: int, roster: Source | None = None, bribe: int | None = None, prefers: str | None = None
) -> Campaign:
    """Refit a team from a roster file, and change its standing bribe."""
    if roster is not None:
        path = locate("roster", roster)
        table = read_toml(path)
        if (ruleset := ruleset_of(table, path)).roster_file is not Roster:
            raise KillQuestError(f"{path}: ruleset: this team is for {ruleset.name}, not killquest")
        team = campaign.teams[seat]
        wanted = checked(Roster, table, path, lambda typed: refit_faults(team, typed.fighters))
        campaign = refit(campaign, seat, wanted.fighters, path)
    keys = {"bribe": bribe, "prefers": prefers}
    return campaign.with_terms(seat, **{key: value for key, value in keys.items() if value is not None})


def export_team(campaign: Campaign, seat: int, path: Path) -> None:
    """Write a team as a roster file, with a bare recruit in each empty place."""
    save_roster(Roster(name=TEAM_NAMES[seat].capitalize(), fighters=line_up(campaign, seat)), path)
