"""SSKiller's `Ruleset`, which hands its records, tables and hooks to the arena."""

import math
import random
from types import MappingProxyType
from typing import Any

from kq_env.arena.tallies import reports_harm
from kq_env.rulesets.base import Preview, Recruit, Ruleset
from kq_env.rulesets.sskiller import heuristics, masks, muster, odds, previews, random_teams, round, wounds
from kq_env.rulesets.sskiller.actions import ACTIONS, DEED
from kq_env.rulesets.sskiller.events import EVENTS
from kq_env.rulesets.sskiller.observation import Observation, describe_ally, describe_enemy, describe_self
from kq_env.rulesets.sskiller.roster import Roster, ScenarioFile
from kq_env.rulesets.sskiller.skills import WAYS
from kq_env.rulesets.sskiller.state import Fighter, Game, Setup, World
from kq_env.rulesets.sskiller.tables import BOW, DEADLY_WOUNDS, LOCKPICK, MAGIC, NO_DEED, SWORDS


class SSKiller(Ruleset[Roster, ScenarioFile]):
    name, title, version = "sskiller", "SSKiller", 2
    steps = ("action",)
    game, observation, setup, actions, events = Game, Observation, Setup, ACTIONS, EVENTS
    roster_file, scenario_file = Roster, ScenarioFile
    rushes = ("charge", "train_charge")
    hooks = (
        round.begin,
        masks.offer,
        round.resolve,
        wounds.scorch,
        reports_harm,
        round.close_round,
        wounds.vigour,
        describe_self,
        describe_ally,
        describe_enemy,
        heuristics.worth,
        heuristics.breach,
    )
    value_words = MappingProxyType({("success", 0): "no", ("success", 1): "yes"})
    hints = MappingProxyType(
        {
            "action": "Each hero does one thing a round. Three wounds kill, but the ring remakes you while it can.",
            "wait": "Do nothing this round.",
            "move": "Walk up to 3 squares.",
            "dodge": "Halve the skill of every attack on you this round.",
            **previews.DEED_HINTS,
            **{
                f"train_{deed}": f"First spend XP to raise the skill by 1. {hint}"
                for deed, hint in previews.DEED_HINTS.items()
            },
        }
    )

    def muster(self, roster: Roster) -> list[Recruit]:
        return [Recruit(entry.name, muster.fighter_of(entry)) for entry in roster.fighters]

    def random_roster(self, rng: random.Random, scenario: ScenarioFile, size: int) -> Roster:
        numbers = rng.sample(range(1, 100), size)
        fighters = [random_teams.random_hero(rng, number, scenario.short) for number in numbers]
        return Roster(ruleset=self.name, fighters=fighters)

    def sheet(self, roster: Roster) -> list[dict[str, Any]]:
        return [muster.sheet_row(entry) for entry in roster.fighters]

    def faults(self, roster: Roster, scenario: ScenarioFile | None) -> list[str]:
        short = scenario is not None and scenario.short
        return [f"{entry.name}: {fault}" for entry in roster.fighters for fault in muster.hero_faults(entry, short)]

    def configure(self, setup: Setup, scenario: ScenarioFile) -> None:
        setup.short = scenario.short

    def wound(self, fighter: Fighter, share: float) -> None:
        fighter.wounds = DEADLY_WOUNDS - math.ceil(DEADLY_WOUNDS * share)

    def caption(self, fighter: Fighter) -> str:
        skills = f"Swords {fighter.skills[SWORDS]}, Bow {fighter.skills[BOW]}"
        stunned = ", stunned" * (fighter.stunned > 0)
        return f"{fighter.wounds}/{DEADLY_WOUNDS} wounds, ring charges {fighter.charges}, {skills}{stunned}"

    def life(self, world: World, seat: int) -> float:
        """Of the present life, whatever charges the ring has."""
        return 1 - world.fighters[seat].wounds / DEADLY_WOUNDS

    def facts(self, fighter: Fighter) -> dict[str, str]:
        return {
            "XP": str(fighter.xp),
            "Castings": f"{fighter.castings}/{fighter.power}",
            "Skills": f"Lockpick {fighter.skills[LOCKPICK]}, Magic {fighter.skills[MAGIC]}",
            "Armour": str(fighter.armour),
        }

    def preview(self, view: World, me: int, action: int) -> Preview:
        return previews.preview(view, me, action)

    def why_not(self, view: World, me: int) -> dict[str, str]:
        return previews.why_not(view, me)

    def chance(self, view: World, me: int, action: int) -> float | None:
        return None if DEED[action] == NO_DEED else odds.declared_ways(view, me, action) / WAYS
