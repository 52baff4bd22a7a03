"""SSKiller, as the arena and the tools see it."""

import random
from types import MappingProxyType
from typing import Any

from kq_env.rulesets.base import Recruit, Ruleset
from kq_env.rulesets.sskiller import estimates, features, heroes, ring, turns
from kq_env.rulesets.sskiller.heroes import Band, BrawlFile
from kq_env.rulesets.sskiller.skills import WAYS
from kq_env.rulesets.sskiller.state import ACTIONS, DEED, EVENTS, Brawl, Dungeon, Hero, Terms
from kq_env.rulesets.sskiller.tables import BOW, DEADLY_WOUNDS, NO_DEED, SWORDS

_DEED_HINTS = {
    "sword": "Swing at an enemy next to you: roll your Swords or less on three dice.",
    "charge": "Run up to 3 squares and swing, at half skill.",
    "bow": "Shoot up to 8 squares; at half skill beyond 4, or with an enemy next to you.",
    "stun": "Cast Stun Bolt, at double Magic: the enemy loses its next round, and is far easier to hit.",
    "cure_self": "Cast Cure Wound on yourself.",
    "cure": "Cast Cure Wound on a teammate next to you.",
    "pick": "Try the lock of the door beside you. You have as many tries as your DEX.",
}


class SSKiller(Ruleset[Band, BrawlFile]):
    name, title, version = "sskiller", "SSKiller", 1
    steps = ("action",)
    game, observation, setup, actions, events = Brawl, features.Observation, Terms, ACTIONS, EVENTS
    roster_file, scenario_file = Band, BrawlFile
    hooks = (
        turns.begin,
        turns.offer,
        turns.resolve,
        ring.scorch,
        turns.close_round,
        ring.vigour,
        features.describe_self,
        features.describe_ally,
        features.describe_enemy,
        estimates.worth,
        turns.breach,
    )
    hints = MappingProxyType(
        {
            "action": "Each hero does one thing a round. Three wounds kill, but the ring remakes you while it can.",
            "wait": "Do nothing this round.",
            "move": "Walk up to 3 squares.",
            "dodge": "Halve the skill of every attack on you this round.",
            **_DEED_HINTS,
            **{
                f"train_{deed}": f"First spend XP to raise the skill by 1. {hint}" for deed, hint in _DEED_HINTS.items()
            },
        }
    )

    def muster(self, roster: Band) -> list[Recruit]:
        return [Recruit(entry.name, heroes.hero_of(entry)) for entry in roster.fighters]

    def random_roster(self, rng: random.Random, scenario: BrawlFile, size: int) -> Band:
        numbers = rng.sample(range(1, 100), size)  # so that two teams seldom share a name
        fighters = [heroes.random_hero(rng, number, scenario.short) for number in numbers]
        return Band(ruleset=self.name, fighters=fighters)

    def sheet(self, roster: Band) -> list[dict[str, Any]]:
        return [heroes.sheet_row(entry) for entry in roster.fighters]

    def faults(self, roster: Band, scenario: BrawlFile | None) -> list[str]:
        short = scenario is not None and scenario.short
        return [f"{entry.name}: {fault}" for entry in roster.fighters for fault in heroes.hero_faults(entry, short)]

    def configure(self, setup: Terms, scenario: BrawlFile) -> None:
        setup.short = scenario.short

    def caption(self, fighter: Hero) -> str:
        skills = f"Swords {fighter.skills[SWORDS]}, Bow {fighter.skills[BOW]}"
        stunned = ", stunned" * (fighter.stunned > 0)
        return f"{fighter.wounds}/{DEADLY_WOUNDS} wounds, ring {fighter.charges}, {skills}{stunned}"

    def chance(self, view: Dungeon, me: int, action: int) -> float | None:
        return None if DEED[action] == NO_DEED else estimates.declared_ways(view, me, action) / WAYS
