"""Positions and exact odds for Video Game Quest."""

from collections import Counter
from fractions import Fraction

from support.dice import loaded
from support.position import Position, hallway


def build(name, **keys):
    """A roster entry. Stats are given among the other keys."""
    stats = {key: keys.pop(key) for key in ("atk", "dfn", "rfx", "str", "agi", "hp") if key in keys}
    return {"name": name, **({"stats": stats} if stats else {}), **keys}


def armed(name, **keys):
    """A build with a knife, so that its team has not lost."""
    return build(name, **({} if "creature" in keys else {"tertiary": "knife"}) | keys)


def level(drawing, *teams, **keys):
    return Position(drawing if "+" in drawing else hallway(drawing), *teams, ruleset="vgq", **keys)


def duel(squares, ann, bob, ready=True):
    """Ann against Bob. If `ready`, both have had a turn, so neither is surprised."""
    position = level(squares, [armed("Ann", **ann)], [armed("Bob", **bob)])
    return position.play() if ready else position


def exchange(position, action="primary_enemy_0"):
    """The attack and defence that Ann's action makes the engine roll, each as (dice, bonus)."""
    restore, totals = position.save(), []
    for face in (1, 6):
        with loaded(then=face):
            position.play(Ann=action)
        rolls = position.happened("attacked")[-1], position.happened("defended")[-1]
        totals.append([each["total"] for each in rolls])
        restore()
    pools = [((high - low) // 5, low - (high - low) // 5) for low, high in zip(*totals, strict=True)]
    assert pools == [(each["dice"], each["bonus"]) for each in rolls], "the narration must tell what was rolled"
    return tuple(pools)


def pool(dice, bonus):
    chances = {bonus: Fraction(1)}
    for _ in range(dice):
        before, chances = chances, Counter()
        for total, chance in before.items():
            for face in range(1, 7):
                chances[total + face] += chance / 6
    return chances


def contest(attack, defence):
    """The chances that the attack is higher, equal and lower."""
    results = Counter()
    for mine, chance in pool(*attack).items():
        for theirs, other in pool(*defence).items():
            results[(mine > theirs) - (mine < theirs)] += chance * other
    return results[1], results[0], results[-1]
