"""What a card ought to show, read from each ruleset's own record, and lively games in which to check it."""

import copy
from typing import NamedTuple

import numpy as np

from kq_env import Batch
from kq_env.api.engine import PLAY
from kq_env.arena.state import ONGOING
from kq_env.rulesets.killquest import tables as killquest
from kq_env.rulesets.killsplosion import tables as killsplosion
from kq_env.rulesets.quest import tables as quest
from kq_env.rulesets.vgq import tables as vgq
from support.suite import lively, scenario

FIVE = ["killzone", "killsplosion", "vgq", "sskiller", "quest"]


class Reading(NamedTuple):
    points: int  # all that harm takes away
    life: float
    public: list[str]  # phrases that anyone who sees the fighter should read
    private: list[str]  # and those for its own team


def _killquest(fighter):
    kit, private = [fighter.kit.items[index] for index in range(fighter.kit.count)], []
    for item in kit:
        kind = killquest.KINDS[item.kind]
        if kind.range and kind.name != "law":
            spare = sum(
                each.amount for each in kit if killquest.NAMES[each.kind] == "rounds" and each.model == item.kind
            )
            private += [f"{kind.name} ({item.amount}/{kind.holds}", f"loaded, {spare} spare", *["JAMMED"] * item.jammed]
        elif kind.name != "rounds":
            private.append(kind.name.removesuffix(" grenade"))
    return Reading(fighter.hp, fighter.hp / fighter.max_hp, [f"{fighter.hp}/{fighter.max_hp} HP"], private)


def _killsplosion(killer):
    parts = list(zip(killsplosion.LOCATION_NAMES, killer.hp, killer.full_hp, strict=True))
    public = [f"{name} {hp}/{full}" for name, hp, full in parts[:2]] + [
        f"{name} ruined" for name, hp, _ in parts if not hp
    ]
    pools = zip(["Cool", "Cunning", "Common Sense"], killer.points, killer.pools, strict=True)
    private = [
        f"{name} {left}/{size}" for name, left, size in [*pools, *(each for each in parts if each[1] < each[2])] if size
    ]
    return Reading(sum(killer.hp), min(hp / full for _, hp, full in parts[:2]), public, private)


def _vgq(fighter):
    weapons = [(vgq.WEAPON_ROWS[kind], shots) for kind, shots in zip(fighter.weapons, fighter.shots, strict=True)]
    private = [
        f"Medkits {fighter.medkits}",
        *(f"{row.name} {shots}/{row.shots}" for row, shots in weapons if row.shots),
    ]
    return Reading(fighter.hp, fighter.hp / fighter.max_hp, [f"{fighter.hp}/{fighter.max_hp} HP"], private)


def _sskiller(hero):
    public = [f"{hero.wounds}/3 wounds", f"ring charges {hero.charges},"]
    return Reading(3 - hero.wounds, 1 - hero.wounds / 3, public, [f"XP {hero.xp}", f"Castings {hero.castings}/"])


def _quest(warrior):
    full = quest.KIND_ROWS[warrior.kind].health
    private = [
        f"Potion {'yes' if warrior.potion else 'none'}",
        *[f"Cuirass +{warrior.cuirass}"] * (warrior.cuirass > 0),
    ]
    return Reading(warrior.health, warrior.health / full, [f"{warrior.health}/{full} Health"], private)


def reading_of(ruleset, fighter):
    readers = {
        "killquest": _killquest,
        "killsplosion": _killsplosion,
        "vgq": _vgq,
        "sskiller": _sskiller,
        "quest": _quest,
    }
    return readers[ruleset.name](fighter)


def lively_game(name, seed, steps):
    """A copy of the game at its start and after each step, and the steps' actions."""
    batch = Batch(scenario(name), games=1, seed=seed)
    batch.reset()
    games, declared = [copy.deepcopy(batch.engine).game()], []
    while len(declared) < steps and games[-1].outcome == ONGOING:
        declared.append(lively(batch))
        engine = copy.deepcopy(batch.engine)
        engine.advance(PLAY, declared[-1], observe=False)
        games.append(engine.game())
        batch.step(declared[-1])
    return games, np.vstack(declared)
