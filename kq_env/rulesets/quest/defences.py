"""The four ways to meet a blow."""

from kq_env.arena.dice import die
from kq_env.arena.events import tell, tell_of
from kq_env.native import rule
from kq_env.rulesets.quest.events import ABSORBED, BROKE, EVADED, PARRIED, ROLLED, SEVERED
from kq_env.rulesets.quest.state import THIS_ROUND, Fighter, Game
from kq_env.rulesets.quest.tables import (
    ABSORB,
    AGILITY_PER_PARRY,
    BASE_ARMOR,
    BLIND_PENALTY,
    BREAKING_TOTAL,
    DAGGER,
    EVADE,
    FISTS,
    HUGE,
    KINDS,
    LIMB,
    PARRY,
    PRONE_PENALTY,
    ROLL,
    WEAPONS,
)
from kq_env.rulesets.quest.wounds import hurt


@rule
def armor(warrior: Fighter, bash: bool) -> int:
    """QST-6, QST-H2: the better of Agility and what is worn. QST-12: only body armour counts against BASH.

    QST-16: lying prone and blindness each lower it.
    """
    kind = KINDS[warrior.kind]
    bonus = warrior.cuirass + 0 if bash else max(warrior.agility + 0, warrior.cuirass + kind.shield + kind.helmet)
    return BASE_ARMOR + bonus - PRONE_PENALTY * (warrior.prone & THIS_ROUND) - BLIND_PENALTY * warrior.blind


@rule
def armor_against(defender: Fighter, attacker: Fighter) -> int:
    return armor(defender, WEAPONS[attacker.weapon].bulk == HUGE)


@rule
def parries_each_round(warrior: Fighter) -> int:
    """QST-9."""
    return warrior.agility // AGILITY_PER_PARRY


@rule
def defence_against(defender: Fighter, attacker: Fighter, defence: int) -> int:
    """QST-H5: a defence that cannot apply to this attacker gives way to Evade.

    QST-8: a parry needs a weapon at least as large, and nothing parries a huge one. QST-13: absorbing needs a cuirass.
    """
    bulk = WEAPONS[attacker.weapon].bulk
    if defence == PARRY:
        applies = parries_each_round(defender) > 0 and bulk != HUGE and WEAPONS[defender.weapon].bulk >= bulk
    elif defence == ROLL:
        applies = bulk == HUGE
    else:
        applies = defence == ABSORB and defender.cuirass > 0
    return defence if applies else EVADE


@rule
def beats_evasion(game: Game, me: int, other: int, total: int) -> bool:
    """QST-6, QST-H2: an attack hits if it meets ARMOR."""
    needed = armor_against(game.world.fighters[other], game.world.fighters[me])
    tell_of(game, EVADED, me, other, needed, total >= needed, 0, 0)
    return total >= needed


@rule
def _beats_agility(game: Game, kind: int, me: int, other: int, total: int) -> bool:
    roll, agility = die(game.dice, 20), game.world.fighters[other].agility
    tell_of(game, kind, me, other, roll, agility, total > roll + agility, 0)
    return total > roll + agility


@rule
def beats_roll(game: Game, me: int, other: int, total: int) -> bool:
    """QST-12: the attack must exceed d20 + Agility."""
    return _beats_agility(game, ROLLED, me, other, total)


@rule
def beats_parry(game: Game, me: int, other: int, total: int) -> bool:
    """QST-7: the attack must exceed d20 + Agility, whatever the ARMOR. QST-9, QST-H5: a failure ends the parrying."""
    defender = game.world.fighters[other]
    if _beats_agility(game, PARRIED, me, other, total):
        defender.parries = 0
        return True
    defender.parries -= 1
    if cuts_limb(defender, game.world.fighters[me]):
        _cut_limb(game, me, other)
    elif total >= BREAKING_TOTAL:
        _break_weaker(game, me, other)
    return False


@rule
def cuts_limb(defender: Fighter, attacker: Fighter) -> bool:
    return WEAPONS[defender.weapon].blade != 0 and WEAPONS[attacker.weapon].bulk == LIMB


@rule
def _cut_limb(game: Game, me: int, other: int) -> None:
    """QST-10: a limb parried by a blade takes its own damage."""
    warrior = game.world.fighters[me]
    damage = WEAPONS[warrior.weapon].damage
    if damage >= warrior.health:
        tell(game, SEVERED, me, 0, 0, 0, 0)
    hurt(game, me, damage, other)


@rule
def _break_weaker(game: Game, me: int, other: int) -> None:
    """QST-11: the weapon of less damage breaks. QST-H6: fists take no part; a dagger replaces it, and fists that."""
    mine, theirs = WEAPONS[game.world.fighters[me].weapon], WEAPONS[game.world.fighters[other].weapon]
    if mine.bulk != LIMB and theirs.bulk != LIMB and mine.damage != theirs.damage:
        seat = me if mine.damage < theirs.damage else other
        loser = game.world.fighters[seat]
        tell(game, BROKE, seat, loser.weapon, 0, 0, 0)
        loser.weapon = FISTS if loser.weapon == DAGGER else DAGGER


@rule
def wear(wearer: Fighter, damage: int) -> int:
    """QST-14, QST-H7: the bonus that absorbing a blow costs a cuirass. Light blows must add up first."""
    original = KINDS[wearer.kind].cuirass
    return min(wearer.cuirass + 0, damage - original if damage > original else int(wearer.dents + damage > original))


@rule
def absorb(game: Game, me: int, other: int, damage: int) -> None:
    """QST-13, QST-H7: no attack is rolled, and the cuirass stops as much as its bonus."""
    wearer = game.world.fighters[other]
    through, worn = damage - wearer.cuirass, wear(wearer, damage)
    if damage <= KINDS[wearer.kind].cuirass:
        wearer.dents = 0 if worn else wearer.dents + damage
    wearer.cuirass -= worn
    tell_of(game, ABSORBED, me, other, game.world.fighters[me].weapon, damage, wearer.cuirass, 0)
    hurt(game, other, through, me)
