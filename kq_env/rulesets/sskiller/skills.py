"""The skill roll, and the XP that raises a skill."""

import itertools

import numpy as np

from kq_env.arena.dice import roll
from kq_env.arena.events import tell, tell_of
from kq_env.native import rule
from kq_env.rulesets.sskiller.events import ROLLED, TRAINED
from kq_env.rulesets.sskiller.state import Fighter, Game
from kq_env.rulesets.sskiller.tables import BEST_ROLL, LAUGH_XP, MAX_SKILL, MAX_XP, WORST_ROLL

ROLLS = [sum(faces) for faces in itertools.product(range(1, 7), repeat=3)]
WAYS = len(ROLLS)
FUMBLE, FAILURE, SUCCESS, EXCEPTIONAL = range(4)


@rule
def grade(rolled: int, needed: int) -> int:
    """SSK-1: no higher than the skill succeeds. SSK-3, SSK-4: a natural 3 or 18 is exceptional, whatever the skill."""
    if rolled == BEST_ROLL:
        return EXCEPTIONAL
    if rolled == WORST_ROLL:
        return FUMBLE
    return SUCCESS if rolled <= needed else FAILURE


_SUCCESSES = np.array([sum(grade(each, needed) >= SUCCESS for each in ROLLS) for needed in range(WORST_ROLL + 1)])


@rule
def successes(needed: int) -> int:
    """How many of the WAYS that 3D can fall succeed."""
    return int(_SUCCESSES[min(needed, WORST_ROLL)])


@rule
def adjusted(skill: int, doublings: int, halvings: int) -> int:
    """SSK-2, SSK-H1: fractions multiply, and only the result is rounded down."""
    return skill << doublings >> halvings


@rule
def skill_roll(game: Game, me: int, deed: int, needed: int) -> int:
    """Roll 3D and grade it. SSK-10, SSK-H10: a hero's first natural 18 earns an XP for the laugh."""
    hero = game.world.fighters[me]
    rolled = roll(game.dice, 3, 6)
    result = grade(rolled, needed)
    tell_of(game, ROLLED, me, hero.target, deed, needed, rolled, result >= SUCCESS)
    if result == FUMBLE and not hero.laughed:
        hero.laughed = True
        earn(hero, LAUGH_XP)
    return result


@rule
def earn(hero: Fighter, xp: int) -> None:
    hero.xp = min(hero.xp + xp, MAX_XP)


@rule
def can_train(hero: Fighter, skill: int) -> bool:
    return hero.skills[skill] <= min(hero.xp, MAX_SKILL - 1)


@rule
def train(game: Game, me: int, skill: int) -> None:
    """SSK-8: a level costs the skill's present value. SSK-9: it is bought just before the roll, and never after."""
    hero = game.world.fighters[me]
    hero.xp -= hero.skills[skill]
    hero.skills[skill] += 1
    tell(game, TRAINED, me, skill, hero.skills[skill], 0, 0)
