"""Killsplosion's `Ruleset`, which hands its records, tables and hooks to the arena."""

import random
from types import MappingProxyType
from typing import Any

from kq_env.arena.tallies import reports_harm
from kq_env.rulesets.base import Preview, Recruit, Ruleset
from kq_env.rulesets.killsplosion import cards, previews
from kq_env.rulesets.killsplosion.actions import ACTIONS, DEED, HINTS, NO_DEED, STEPS, VERB
from kq_env.rulesets.killsplosion.events import EVENTS
from kq_env.rulesets.killsplosion.heuristics import breach, chance_of_roll, guess, worth
from kq_env.rulesets.killsplosion.masks import offer
from kq_env.rulesets.killsplosion.muster import fighter_of, roster_faults, sheet_row
from kq_env.rulesets.killsplosion.observation import Observation, describe_ally, describe_enemy, describe_self
from kq_env.rulesets.killsplosion.random_teams import random_roster
from kq_env.rulesets.killsplosion.roster import ANY_RARE_NAME, Roster, ScenarioFile
from kq_env.rulesets.killsplosion.round import begin, close_round, resolve
from kq_env.rulesets.killsplosion.state import ANY_RARE, Fighter, Game, Setup, World
from kq_env.rulesets.killsplosion.tables import (
    BLAST_RADIUS,
    GUN_NAMES,
    RAM,
    WEAPON_NAMES,
)
from kq_env.rulesets.killsplosion.weapons import best_weapon
from kq_env.rulesets.killsplosion.wounds import scorch, vigour


class Killsplosion(Ruleset[Roster, ScenarioFile]):
    name, title, version = "killsplosion", "Killsplosion", 2
    steps, hints = STEPS, HINTS
    game, setup, observation, actions, events = Game, Setup, Observation, ACTIONS, EVENTS
    rushes = ("ram",)
    hooks = (
        *(begin, offer, resolve, scorch, close_round, reports_harm),
        *(vigour, describe_self, describe_ally, describe_enemy, worth, breach, guess),
    )
    roster_file, scenario_file = Roster, ScenarioFile
    floors = ("bare", *GUN_NAMES)
    blasts = MappingProxyType({"exploded": BLAST_RADIUS})

    def muster(self, roster: Roster) -> list[Recruit]:
        return [Recruit(entry.name, fighter_of(entry)) for entry in roster.fighters]

    def random_roster(self, rng: random.Random, scenario: ScenarioFile, size: int) -> Roster:
        return random_roster(rng, size)

    def faults(self, roster: Roster, scenario: ScenarioFile | None) -> list[str]:
        return list(roster_faults(roster))

    def sheet(self, roster: Roster) -> list[dict[str, Any]]:
        return [sheet_row(entry) for entry in roster.fighters]

    def configure(self, setup: Setup, scenario: ScenarioFile) -> None:
        for index, gun in enumerate(scenario.guns):
            setup.guns[index] = ANY_RARE if gun == ANY_RARE_NAME else WEAPON_NAMES.index(gun)

    def caption(self, fighter: Fighter) -> str:
        return cards.caption(fighter)

    def life(self, world: World, seat: int) -> float:
        return cards.life(world.fighters[seat])

    def facts(self, fighter: Fighter) -> dict[str, str]:
        return cards.facts(fighter)

    def preview(self, view: World, me: int, action: int) -> Preview:
        return previews.preview(view, me, action)

    def why_not(self, view: World, me: int) -> dict[str, str]:
        return previews.why_not(view, me)

    def chance(self, view: World, me: int, action: int) -> float | None:
        """Of the d20: a right guess, or a target who shows off, would make it certain."""
        if DEED[action] == NO_DEED:
            return None
        if DEED[action] == RAM:
            return 1.0
        killer, target = view.fighters[me], view.fighters[view.choices[me].foes[action - VERB[action]]]
        return float(chance_of_roll(killer, target, best_weapon(killer, target), DEED[action]))
