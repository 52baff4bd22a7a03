"""Quest, as the arena meets it."""

import random
from typing import Any

from kq_env.rulesets.base import Recruit, Ruleset
from kq_env.rulesets.quest.actions import ACTIONS, DEED, HINTS, JUMP, SLOT
from kq_env.rulesets.quest.advice import breach, guess, worth
from kq_env.rulesets.quest.defences import armor, parries_each_round
from kq_env.rulesets.quest.events import EVENTS
from kq_env.rulesets.quest.observing import Observation, describe_ally, describe_enemy, describe_self
from kq_env.rulesets.quest.odds import hit_chance
from kq_env.rulesets.quest.roster import Party, QuestScenario, WarriorEntry, party_faults, random_party, warrior_of
from kq_env.rulesets.quest.rounds import begin, close_round, offer, resolve
from kq_env.rulesets.quest.state import Dungeon, Melee, MeleeSetup, Warrior
from kq_env.rulesets.quest.tables import AIM_ROWS, EVADE, KIND_ROWS, WEAPON_ROWS
from kq_env.rulesets.quest.wounds import scorch, vigour


class Quest(Ruleset[Party, QuestScenario]):
    name, title, version = "quest", "Quest RPG: Advanced Combat", 1
    steps, hints = ("action",), HINTS
    game, setup, observation, actions, events = Melee, MeleeSetup, Observation, ACTIONS, EVENTS
    hooks = (
        *(begin, offer, resolve, scorch, close_round),
        *(vigour, describe_self, describe_ally, describe_enemy, worth, breach, guess),
    )
    roster_file, scenario_file = Party, QuestScenario

    def muster(self, roster: Party) -> list[Recruit]:
        return [Recruit(entry.name, warrior_of(entry)) for entry in roster.fighters]

    def random_roster(self, rng: random.Random, scenario: QuestScenario, size: int) -> Party:
        return random_party(rng, size)

    def faults(self, roster: Party, scenario: QuestScenario | None) -> list[str]:
        return list(party_faults(roster, scenario))

    def sheet(self, roster: Party) -> list[dict[str, Any]]:
        return [_row(entry) for entry in roster.fighters]

    def configure(self, setup: MeleeSetup, scenario: QuestScenario) -> None:
        setup.decapitate_anyone = scenario.decapitate_anyone

    def caption(self, fighter: Warrior) -> str:
        conditions = [name for name in ("stunned", "prone", "blind") if getattr(fighter, name)]
        kind, weapon = KIND_ROWS[fighter.kind].name, WEAPON_ROWS[fighter.weapon].name
        return ", ".join([kind, f"{fighter.health} Health", weapon, *conditions])

    def chance(self, view: Dungeon, me: int, action: int) -> float | None:
        """If the target evades."""
        if DEED[action] >= JUMP:
            return None
        target = view.fighters[view.choices[me].foes[SLOT[action]]]
        return float(hit_chance(view.fighters[me], target, EVADE, AIM_ROWS[DEED[action]].penalty)) / 100


def _row(entry: WarriorEntry) -> dict[str, Any]:
    warrior = warrior_of(entry)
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
