"""Quest's `Ruleset`, which hands its records, tables and hooks to the arena."""

import math
import random
from typing import Any

from kq_env.arena.tallies import reports_harm
from kq_env.rulesets.base import Preview, Recruit, Ruleset
from kq_env.rulesets.quest import previews
from kq_env.rulesets.quest.actions import ACTIONS, DEED, HINTS, JUMP, SLOT
from kq_env.rulesets.quest.defences import armor, parries_each_round
from kq_env.rulesets.quest.events import EVENTS
from kq_env.rulesets.quest.heuristics import breach, guess, worth
from kq_env.rulesets.quest.masks import offer
from kq_env.rulesets.quest.muster import fighter_of, roster_faults
from kq_env.rulesets.quest.observation import Observation, describe_ally, describe_enemy, describe_self
from kq_env.rulesets.quest.odds import hit_chance
from kq_env.rulesets.quest.random_teams import random_roster
from kq_env.rulesets.quest.roster import FighterEntry, Roster, ScenarioFile
from kq_env.rulesets.quest.round import begin, close_round, resolve
from kq_env.rulesets.quest.state import Fighter, Game, Setup, World
from kq_env.rulesets.quest.tables import AIM_ROWS, EVADE, KIND_ROWS, WEAPON_ROWS
from kq_env.rulesets.quest.wounds import scorch, vigour


class Quest(Ruleset[Roster, ScenarioFile]):
    name, title, version = "quest", "Quest RPG: Advanced Combat", 2
    steps, hints = ("action",), HINTS
    game, setup, observation, actions, events = Game, Setup, Observation, ACTIONS, EVENTS
    hooks = (
        *(begin, offer, resolve, scorch, close_round, reports_harm),
        *(vigour, describe_self, describe_ally, describe_enemy, worth, breach, guess),
    )
    roster_file, scenario_file = Roster, ScenarioFile

    def muster(self, roster: Roster) -> list[Recruit]:
        return [Recruit(entry.name, fighter_of(entry)) for entry in roster.fighters]

    def random_roster(self, rng: random.Random, scenario: ScenarioFile, size: int) -> Roster:
        return random_roster(rng, size)

    def faults(self, roster: Roster, scenario: ScenarioFile | None) -> list[str]:
        return list(roster_faults(roster, scenario))

    def sheet(self, roster: Roster) -> list[dict[str, Any]]:
        return [_row(entry) for entry in roster.fighters]

    def configure(self, setup: Setup, scenario: ScenarioFile) -> None:
        setup.decapitate_anyone = scenario.decapitate_anyone

    def wound(self, fighter: Fighter, share: float) -> None:
        fighter.health = math.ceil(fighter.health * share)

    def caption(self, fighter: Fighter) -> str:
        conditions = [name for name in ("stunned", "prone", "blind") if getattr(fighter, name)]
        kind, weapon = KIND_ROWS[fighter.kind], WEAPON_ROWS[fighter.weapon].name
        return ", ".join([kind.name, f"{fighter.health}/{kind.health} Health", weapon, *conditions])

    def facts(self, fighter: Fighter) -> dict[str, str]:
        cuirass = {"Cuirass": f"+{fighter.cuirass}"} if KIND_ROWS[fighter.kind].cuirass else {}
        return {"ARMOR": str(armor(fighter, False)), **cuirass, "Potion": "yes" if fighter.potion else "none"}

    def preview(self, view: World, me: int, action: int) -> Preview:
        return previews.preview(view, me, action)

    def why_not(self, view: World, me: int) -> dict[str, str]:
        return previews.why_not(view, me)

    def chance(self, view: World, me: int, action: int) -> float | None:
        """If the target evades."""
        if DEED[action] >= JUMP:
            return None
        target = view.fighters[view.choices[me].foes[SLOT[action]]]
        return float(hit_chance(view.fighters[me], target, EVADE, AIM_ROWS[DEED[action]].penalty)) / 100


def _row(entry: FighterEntry) -> dict[str, Any]:
    warrior = fighter_of(entry)
    weapon = WEAPON_ROWS[warrior.weapon]
    return {
        "name": entry.name,
        "kind": entry.kind,
        "hp": warrior.health,
        "strength": warrior.strength,
        "agility": warrior.agility,
        "armor": int(armor(warrior, False)),
        "weapon": weapon.name,
        "damage": weapon.damage,
        "parries": parries_each_round(warrior),
        "learned": ", ".join(entry.learned),
        "xp": entry.xp,
        "slots": entry.row.slots,
    }
