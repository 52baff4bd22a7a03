"""Random legal teams. Each build follows a calling, so that it is varied but makes sense."""

import random
from typing import NamedTuple

from kq_env.rulesets.vgq.muster import upgrade_points
from kq_env.rulesets.vgq.roster import FighterEntry, Roster, Stats
from kq_env.rulesets.vgq.tables import BASE_HP, BUDGET, FAMILIARS, HP_LIMITS, MAX_MEDKITS

FRAILEST = 85  # HP; selling more than this makes a better build than any of the book's
CREATURE_CHANCE = 0.5  # that a team of three or more has a bestiary entry
CREATURE_WEIGHTS = {"modbot": 8, "hakdroid": 8, "wolf": 8, "dog": 1, "cat": 1, "drone": 1, "civilian": 1}  # VGQ-H9
FAMILIAR_CHANCE = 0.8  # that a team with a seat to spare fills it

GUNS = ("pistol", "shotgun", "SMG", "sniper rifle")
BLADES = ("broadsword", "katana", "falchion")
POCKETS = ("none", "knife", "grenade", "frag grenade", "frag grenade", "shuriken", "kunai")
VESTS = ("none", "undercover vest", "tactical vest")
PLATE = ("chainmail", "half plate", "full plate")


class Calling(NamedTuple):
    title: str
    primaries: tuple[str, ...]
    armours: tuple[str, ...]
    dfn: tuple[int, int]  # least and most
    rfx: tuple[int, int]
    abilities: tuple[str, ...] = ()
    melee: bool = False


CALLINGS = (
    Calling("Soldier", (*GUNS, "coil gun"), (*VESTS, "chainmail"), (3, 5), (2, 4)),
    Calling("Trooper", ("shotgun", "SMG", "flamethrower"), PLATE, (4, 6), (1, 2)),
    Calling("Scout", (*GUNS, "coil gun", "flamethrower"), ("none",), (1, 1), (6, 7), ("uncanny dodge",)),
    Calling("Knight", ("chainsaw", "chainsaw", *BLADES), PLATE, (5, 6), (1, 1), melee=True),
    Calling("Duellist", ("chainsaw", *BLADES), ("none",), (1, 1), (1, 4), ("block",), melee=True),
    Calling("Ninja", BLADES, ("none",), (1, 2), (3, 4), ("ninja",), melee=True),
)


def random_roster(rng: random.Random, size: int, spare_seat: bool) -> Roster:
    numbers = rng.sample(range(1, 100), size)
    handler = numbers[0] if spare_seat and rng.random() < FAMILIAR_CHANCE else None
    builds = [_random_build(rng, number, number == handler) for number in numbers]
    if size >= 3 and rng.random() < CREATURE_CHANCE:
        [creature] = rng.choices(list(CREATURE_WEIGHTS), list(CREATURE_WEIGHTS.values()))
        builds[-1] = FighterEntry(name=f"{creature.title()} {numbers[-1]}", creature=creature)
    return Roster(ruleset="vgq", fighters=builds)


def _random_build(rng: random.Random, number: int, handler: bool) -> FighterEntry:
    """Draw builds of one calling until maximum HP can take up the rest of the budget."""
    calling = rng.choice(CALLINGS)
    while True:
        main, other = rng.randint(7, 12), rng.randint(1, 5)
        stats = Stats(
            atk=rng.randint(4, 7),
            dfn=rng.randint(*calling.dfn),
            rfx=rng.randint(*calling.rfx),
            str=main if calling.melee else other,
            agi=other + 2 if calling.melee else main,
        )
        knack = ["aid" if calling.melee else "accurate aim"] * (rng.random() < 0.5)
        build = FighterEntry.model_construct(
            name=f"{calling.title} {number}",
            stats=stats,
            abilities=[*calling.abilities, *knack],
            familiar=rng.choice(FAMILIARS) if handler else None,
            armour=rng.choice(calling.armours),
            primary=rng.choice(calling.primaries),
            secondary=rng.choice(("none", "pistol", "pistol") if calling.melee else ("none",) * 4 + BLADES[:2]),
            tertiary=rng.choice(POCKETS),
            medkits=rng.randint(0, MAX_MEDKITS),
        )
        hp = BASE_HP + BUDGET - upgrade_points(build)
        if FRAILEST <= hp <= HP_LIMITS[1]:
            return build.model_copy(update={"stats": stats.model_copy(update={"hp": hp})})
