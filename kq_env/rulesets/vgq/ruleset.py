"""Video Game Quest's `Ruleset`, which hands its records, tables and hooks to the arena."""

import random
from types import MappingProxyType
from typing import Any

from kq_env.arena.state import FOES, MAX_FIGHTERS, MAX_TEAMS
from kq_env.arena.tallies import reports_harm
from kq_env.rulesets.base import Preview, Recruit, Ruleset
from kq_env.rulesets.schema import ScenarioFile
from kq_env.rulesets.vgq import actions, heuristics, masks, muster, odds, previews, round, surprise, wounds
from kq_env.rulesets.vgq.actions import ACTIONS, USE_PRIMARY
from kq_env.rulesets.vgq.events import EVENTS
from kq_env.rulesets.vgq.observation import Observation, describe_ally, describe_enemy, describe_self
from kq_env.rulesets.vgq.pools import CERTAIN
from kq_env.rulesets.vgq.random_teams import random_roster
from kq_env.rulesets.vgq.roster import Roster
from kq_env.rulesets.vgq.state import Fighter, Game, World
from kq_env.rulesets.vgq.tables import ARMOUR_NAMES, EMPTY, SQUARE_FEET, WEAPON_NAMES, WEAPON_ROWS

_RADIUS = {row.name: row.radius // SQUARE_FEET for row in WEAPON_ROWS}


class VideoGameQuest(Ruleset[Roster, ScenarioFile]):
    name, title, version = "vgq", "Video Game Quest", 2
    steps = ("action",)
    game, observation, actions, events = Game, Observation, ACTIONS, EVENTS
    roster_file, scenario_file = Roster, ScenarioFile
    hooks = (
        surprise.begin,
        masks.offer,
        round.resolve,
        wounds.scorch,
        reports_harm,
        surprise.close_round,
        wounds.judge,
        wounds.vigour,
        describe_self,
        describe_ally,
        describe_enemy,
        heuristics.worth,
        heuristics.breach,
        heuristics.guess,
    )
    blasts = MappingProxyType({"burst": _RADIUS["grenade"], "frag_burst": _RADIUS["frag grenade"]})
    value_words = MappingProxyType({("doubled", 0): "no", ("doubled", 1): "yes"})
    rout = "no enemy with a weapon is left"
    hints = MappingProxyType(
        {
            "action": "Each fighter does one thing a round, the quickest first. Miss, and you are easier to hit.",
            "wait": "Do nothing this round.",
            "move": "Walk up to 3 squares, or fewer in heavy armour.",
            "primary": "Attack with your main weapon: your ATK dice against the enemy's best defence.",
            "secondary": "Attack with your second weapon.",
            "tertiary": "Use your small weapon. A grenade never misses, but hurts friends near the target too.",
            "reload": "Refill your guns.",
            "medkit": "Regain 10 HP.",
            "charge_coil": "Add a die of damage to the coil gun's next shot.",
            "open": "Open the door beside you.",
        }
    )

    def muster(self, roster: Roster) -> list[Recruit]:
        return [recruit for build in roster.fighters for recruit in muster.recruits(build)]

    def seats(self, size: int) -> int:
        """A seat for one familiar, in teams small enough that four of them still fit in a game."""
        return size + (size < MAX_FIGHTERS // MAX_TEAMS)

    def random_roster(self, rng: random.Random, scenario: ScenarioFile, size: int) -> Roster:
        return random_roster(rng, size, self.seats(size) > size)

    def sheet(self, roster: Roster) -> list[dict[str, Any]]:
        return [muster.sheet_row(build) for build in roster.fighters]

    def faults(self, roster: Roster, scenario: ScenarioFile | None) -> list[str]:
        faults = [f"{build.name}: {fault}" for build in roster.fighters for fault in muster.build_faults(build)]
        if not any(map(muster.is_combatant, roster.fighters)):
            faults.append("fighters: nobody has a weapon, so the team would lose at once")
        return faults

    def caption(self, fighter: Fighter) -> str:
        weapons = [WEAPON_NAMES[kind] for kind in fighter.weapons if kind != EMPTY] or ["unarmed"]
        surprised = ["surprised"] * (fighter.surprised and fighter.fighting)
        return ", ".join([f"{fighter.hp}/{fighter.max_hp} HP", *weapons, *surprised])

    def facts(self, fighter: Fighter) -> dict[str, str]:
        rows = zip((WEAPON_ROWS[kind] for kind in fighter.weapons), fighter.shots, strict=True)
        facts = {
            "Shots": ", ".join(f"{row.name} {shots}/{row.shots}" for row, shots in rows if row.shots),
            "Coil gun": "charged" * fighter.charged,
            "Armour": ARMOUR_NAMES[fighter.armour] * (fighter.armour > 0),
            "Medkits": str(fighter.medkits),
        }
        return {label: words for label, words in facts.items() if words}

    def preview(self, view: World, me: int, action: int) -> Preview:
        return previews.preview(view, me, action)

    def why_not(self, view: World, me: int) -> dict[str, str]:
        return previews.why_not(view, me)

    def chance(self, view: World, me: int, action: int) -> float | None:
        if not actions.is_attack(action):
            return None
        slot, foe = divmod(action - USE_PRIMARY, FOES)
        return odds.hit_chance(view, me, view.fighters[me].weapons[slot], view.choices[me].foes[foe]) / CERTAIN
