"""KILLQUEST, as the arena sees it."""

import random
from types import MappingProxyType
from typing import Any

from kq_env.errors import KillQuestError
from kq_env.rulesets.base import Recruit, Ruleset
from kq_env.rulesets.killquest import (
    advice,
    carrying,
    coaching,
    furnishing,
    guessing,
    items,
    legality,
    muster,
    observing,
    outfitter,
    perception,
    round,
    state,
    vetting,
    victory,
    wounds,
)
from kq_env.rulesets.killquest.actions import ACTIONS
from kq_env.rulesets.killquest.blasts import BLAST_RADIUS
from kq_env.rulesets.killquest.events import EVENTS
from kq_env.rulesets.killquest.files import ARRIVALS, SKIES, Roster, ScenarioFile
from kq_env.rulesets.killquest.furnishing import DARK_AREAS, FEATURE_ROWS, ILLUSION_WALLS
from kq_env.rulesets.killquest.melee import melee_weapon
from kq_env.rulesets.killquest.odds import melee_attack


def _legend(rows: tuple[furnishing.Feature, ...]) -> MappingProxyType[str, str]:
    return MappingProxyType({chr(row.letter): row.meaning for row in rows})


class KillQuest(Ruleset[Roster, ScenarioFile]):
    name, title, version = "killquest", "KILLQUEST", 1
    steps = ("move", "combat move")
    game, setup, observation = state.Battle, state.Terms, observing.Observation
    actions, events = ACTIONS, EVENTS
    roster_file, scenario_file = Roster, ScenarioFile
    floors = state.FLOOR_NAMES
    edge_letters = _legend(FEATURE_ROWS[ILLUSION_WALLS:DARK_AREAS])
    square_letters = _legend(FEATURE_ROWS[DARK_AREAS:])
    hints, blasts = coaching.HINTS, MappingProxyType({"exploded": BLAST_RADIUS})
    hooks = (
        furnishing.begin,
        legality.offer,
        round.resolve,
        round.close_round,
        victory.judge,
        perception.perceives,
        wounds.scorch,
        wounds.vigour,
        carrying.bytes_in_use,
        observing.describe_self,
        observing.describe_ally,
        observing.describe_enemy,
        advice.worth,
        advice.breach,
        guessing.guess,
    )

    def muster(self, roster: Roster) -> list[Recruit]:
        return [Recruit(entry.name, muster.enlist(entry)[0]) for entry in roster.fighters]

    def random_roster(self, rng: random.Random, scenario: ScenarioFile, size: int) -> Roster:
        return outfitter.random_roster(rng, scenario, size)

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
                "weapon": items.NAMES[fighter.weapon],
                "attack": fighter.aim if items.is_gun(fighter.weapon) else melee_attack(fighter, melee_weapon(fighter)),
            }
            for entry, fighter in zip(roster.fighters, fighters, strict=True)
        ]

    def configure(self, setup: state.Terms, scenario: ScenarioFile) -> None:
        setup.open_sky, setup.salvage_rounds = SKIES.index(scenario.sky), scenario.salvage_rounds
        for index, team in enumerate(scenario.teams):
            setup.grouped[index] = ARRIVALS.index(team.arrival or scenario.arrival)
            if team.bribe and setup.grouped[index] != state.BY_CHANCE:
                raise KillQuestError(f"teams[{index + 1}].bribe: it would change nothing, as arrival is not random")
            setup.bribes[index] = team.bribe // 100 * (1 if team.prefers == "grouped" else -1)
        for index, row in enumerate(FEATURE_ROWS):
            setup.features[index] = scenario.features.get(row.key, 0)
        wanted, room = sum(scenario.features.values()), setup.width * setup.height // 2
        faults = list(furnishing.crowded_squares(setup))
        if wanted > room:
            faults.append(f"features: {wanted} in all, but a {setup.width} x {setup.height} map has room for {room}")
        if faults:
            raise KillQuestError("\n".join(faults))

    def caption(self, fighter: state.Gladiator) -> str:
        weapon = items.NAMES[fighter.weapon] if fighter.weapon else "unarmed"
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

    def chance(self, view: state.Zone, me: int, action: int) -> float | None:
        return coaching.chance(view, me, action)

    def flaws(self, view: state.Zone) -> list[str]:
        return list(vetting.flaws(view))
