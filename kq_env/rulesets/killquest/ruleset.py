"""KILLQUEST's `Ruleset`, which hands its records, tables and hooks to the arena."""

import random
from types import MappingProxyType
from typing import Any

from kq_env.arena.tallies import reports_harm
from kq_env.errors import KillQuestError
from kq_env.rulesets.base import Preview, Recruit, Ruleset
from kq_env.rulesets.killquest import (
    cards,
    heuristics,
    hints,
    masks,
    muster,
    previews,
    random_teams,
    round,
    state,
    tables,
    victory,
    view_checks,
)
from kq_env.rulesets.killquest.actions import ACTIONS
from kq_env.rulesets.killquest.events import EVENTS, MISS
from kq_env.rulesets.killquest.fighting import aiming, wounds
from kq_env.rulesets.killquest.fighting.blasts import BLAST_RADIUS
from kq_env.rulesets.killquest.fighting.melee import melee_weapon
from kq_env.rulesets.killquest.fighting.odds import melee_attack
from kq_env.rulesets.killquest.gear import carrying, items
from kq_env.rulesets.killquest.observation import Observation, describe_ally, describe_enemy, describe_self
from kq_env.rulesets.killquest.roster import ARRIVALS, SKIES, Roster, ScenarioFile
from kq_env.rulesets.killquest.zone import furnishing, heists, perception
from kq_env.rulesets.killquest.zone.furnishing import DARK_AREAS, FEATURE_ROWS, ILLUSION_WALLS
from kq_env.rulesets.ranges import set_range

ACTIONS.aim = aiming.goal_of


def _legend(rows: tuple[furnishing.Feature, ...]) -> MappingProxyType[str, str]:
    return MappingProxyType({chr(row.letter): row.meaning for row in rows})


class KillQuest(Ruleset[Roster, ScenarioFile]):
    name, title, version = "killquest", "KILLQUEST", 2
    steps = ("move", "combat move")
    game, setup, observation = state.Game, state.Setup, Observation
    actions, events = ACTIONS, EVENTS
    roster_file, scenario_file = Roster, ScenarioFile
    floors = state.FLOOR_NAMES
    edge_letters = _legend(FEATURE_ROWS[ILLUSION_WALLS:DARK_AREAS])
    square_letters = _legend(FEATURE_ROWS[DARK_AREAS:])
    hints, blasts = hints.HINTS, MappingProxyType({"exploded": BLAST_RADIUS})
    value_words, stock_names = MappingProxyType({("damage", MISS): "none"}), random_teams.NAMES
    rushes = ("run", "charge", "dive", "climb_over")
    hooks = (
        furnishing.begin,
        masks.offer,
        round.resolve,
        round.close_round,
        victory.judge,
        heists.carried_out,
        heists.reorient,
        perception.perceives,
        wounds.scorch,
        reports_harm,
        wounds.vigour,
        carrying.bytes_in_use,
        describe_self,
        describe_ally,
        describe_enemy,
        heuristics.worth,
        heuristics.breach,
        heuristics.guess,
    )

    def muster(self, roster: Roster) -> list[Recruit]:
        return [Recruit(entry.name, muster.enlist(entry)[0]) for entry in roster.fighters]

    def random_roster(self, rng: random.Random, scenario: ScenarioFile, size: int) -> Roster:
        return random_teams.random_roster(rng, scenario, size)

    def faults(self, roster: Roster, scenario: ScenarioFile | None) -> list[str]:
        return muster.roster_faults(roster, scenario.funds if scenario else None)

    def sheet(self, roster: Roster) -> list[dict[str, Any]]:
        fighters = [muster.enlist(entry)[0] for entry in roster.fighters]
        return [
            {
                "name": entry.name,
                "price": fighter.price / 100,
                "hp": fighter.hp,
                "walk": fighter.walk,
                "run": fighter.run,
                "initiative": fighter.iq,
                "weapon": tables.NAMES[fighter.weapon],
                "attack": fighter.aim if items.is_gun(fighter.weapon) else melee_attack(fighter, melee_weapon(fighter)),
            }
            for entry, fighter in zip(roster.fighters, fighters, strict=True)
        ]

    def configure(self, setup: state.Setup, scenario: ScenarioFile) -> None:
        setup.open_sky, setup.salvage_rounds = SKIES.index(scenario.sky), scenario.salvage_rounds
        for index, team in enumerate(scenario.teams):
            setup.grouped[index] = ARRIVALS.index(team.arrival or scenario.arrival)
            if team.bribe and setup.grouped[index] != state.BY_CHANCE:
                raise KillQuestError(f"teams[{index + 1}].bribe: it would change nothing, as arrival is not random")
            setup.starting_hp[index] = team.hp
            setup.bribes[index] = team.bribe // 100 * (1 if team.prefers == "grouped" else -1)
        for index, row in enumerate(FEATURE_ROWS):
            set_range(setup.features[index], scenario.features.get(row.key, 0))
        faults = [*furnishing.crowded_squares(setup), *furnishing.setup_faults(setup)]
        if faults:
            raise KillQuestError("\n".join(faults))

    def caption(self, fighter: state.Fighter) -> str:
        weapon = tables.NAMES[fighter.weapon] if fighter.weapon else "unarmed"
        notes = {
            f"{fighter.hp}/{fighter.max_hp} HP": True,
            f"{weapon} and another" if fighter.paired else weapon: True,
            "armour": fighter.armoured,
            "shield": fighter.shielded,
            "treasure": fighter.laden,
            "in a pit": fighter.height < 0,
            "on a wall": fighter.height > 0,
            "in slime": fighter.slimed > 0,
            "down": fighter.lost_act,
        }
        return ", ".join(note for note, holds in notes.items() if holds)

    def life(self, world: state.World, seat: int) -> float:
        return world.fighters[seat].hp / max(1, world.fighters[seat].max_hp)

    def facts(self, fighter: state.Fighter) -> dict[str, str]:
        return cards.facts(fighter)

    def preview(self, view: state.World, me: int, action: int) -> Preview:
        return previews.preview(view, me, action)

    def why_not(self, view: state.World, me: int) -> dict[str, str]:
        return previews.why_not(view, me)

    def chance(self, view: state.World, me: int, action: int) -> float | None:
        return hints.chance(view, me, action)

    def flaws(self, view: state.World) -> list[str]:
        return list(view_checks.flaws(view))
