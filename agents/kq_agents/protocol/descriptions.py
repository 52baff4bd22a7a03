"""What a lobby tells a person of each opponent and team."""

from collections.abc import Sequence

from kq_agents.protocol.messages import BotDescription, LineUp
from kq_env.rulesets.base import AnyRuleset
from kq_env.rulesets.ranges import lowest
from kq_env.rulesets.schema import Roster
from kq_env.scenarios import Scenario

# The weakest first, by their results against `hunter` on `skirmish`.
_SHIPPED = {
    "random": ("harmless", "Gives any legal order. Good for learning the controls."),
    "coward": ("easy", "Runs from whoever it sees, and fights when it cannot run."),
    "camper": ("easy", "Stays where it arrived, and attacks whoever comes into reach."),
    "champion-easy": ("easy", "The trained champion, but its fighters make many mistakes."),
    "ambusher": ("medium", "Hides round corners, and springs when you come close."),
    "hunter": ("medium", "Comes looking for you, and takes the best attack in sight."),
    "stacker": ("medium", "Hunts with its whole team on one square."),
    "champion-normal": ("medium", "The trained champion, with the odd lapse."),
    "planner": ("hard", "Plays out possible futures before each order."),
    "champion": ("hard", "A trained network."),
    "tactician": ("hardest", "Works out the odds as a team, and plays for the objective."),
}
_ALIASES = {"champion-easy": "champion#easy", "champion-normal": "champion#normal", "champion-hard": "champion"}


def describe_bot(name: str) -> BotDescription:
    """Of a shipped bot. Nothing is known of any other."""
    alias: BotDescription = {"same_as": _ALIASES[name]} if name in _ALIASES else {}
    name = name if name in _SHIPPED else _ALIASES.get(name, name)
    if name not in _SHIPPED:
        return {}
    difficulty, about = _SHIPPED[name]
    return alias | {"rank": list(_SHIPPED).index(name) + 1, "difficulty": difficulty, "about": about}


def line_up_of(ruleset: AnyRuleset, rosters: Sequence[Roster]) -> LineUp:
    """Of a team that draws one of these rosters."""
    teams = [ruleset.muster(roster) for roster in rosters]
    line_up: LineUp = {"fewest": min(map(len, teams)), "most": max(map(len, teams))}
    if len(rosters) == 1:
        captions = [(name, ruleset.caption(fighter)) for name, fighter in teams[0]]
        line_up["name"] = rosters[0].name
        line_up["fighters"] = [f"{name} ({caption})" if caption else name for name, caption in captions]
    return line_up


def dealt_line_up(scenario: Scenario, team: int) -> LineUp:
    """Of a team as the scenario has it."""
    if scenario.rosters[team]:
        return line_up_of(scenario.ruleset, scenario.rosters[team])
    size = scenario.spec.for_team(team).team_size
    return {"fewest": lowest(size), "most": int(size)}
