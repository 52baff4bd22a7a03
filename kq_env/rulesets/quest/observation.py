"""Quest's part of the observation."""

from collections.abc import Sequence

from kq_env.arena import layout
from kq_env.arena.state import FOES, FRIENDS, has_bit
from kq_env.native import count_bits, many, one, rule, span
from kq_env.rulesets.quest.attacks import attack_bonus
from kq_env.rulesets.quest.defences import armor
from kq_env.rulesets.quest.odds import chance_to_exceed, harm, hit_chance
from kq_env.rulesets.quest.reach import assailants, in_reach
from kq_env.rulesets.quest.state import THIS_ROUND, World
from kq_env.rulesets.quest.tables import (
    ABSORB,
    BASE_ARMOR,
    DIVE,
    EVADE,
    MAX_BONUS,
    MAX_CUIRASS,
    MAX_DAMAGE,
    MAX_HEALTH,
    PARRY,
    ROLL,
    WALL_JUMP,
    WEAPONS,
    WRESTLE,
)
from kq_env.rulesets.quest.wounds import is_down

CROWD = 4  # counts of enemies stop here
GRIEVOUS = 100  # and expected damage here


class Own(layout.Own):
    health: int = span(0, MAX_HEALTH)  # its Health left
    attack: int = span(0, MAX_BONUS)  # the bonus on its attack rolls
    agility: int = span(0, MAX_BONUS)  # its Agility bonus
    damage: int = span(0, MAX_DAMAGE)  # the damage of its weapon
    armor: int = span(0, BASE_ARMOR + MAX_BONUS)  # what an attack roll must reach to hit it when it evades
    cuirass: int = span(0, MAX_CUIRASS)  # its body armour's present bonus, which Absorb takes off a blow
    dents: int = span(0, MAX_CUIRASS)  # light damage absorbed since the cuirass last lost a point
    potion: int = span(0, 1)  # 1 if it has a healing potion
    down: int = span(0, 1)  # 1 if it is stunned or prone, and so loses this round
    knows_wall_jump: int = span(0, 1)  # 1 if it has learned Wall Jump, so that failing it costs nothing
    knows_wrestle: int = span(0, 1)  # the same for Wrestle
    knows_dive: int = span(0, 1)  # the same for Dive
    assailants: int = span(0, CROWD)  # enemies in reach who are not down, up to 4
    harm_evading: int = span(0, GRIEVOUS)  # expected damage from their plain attacks if it evades, in tenths
    harm_parrying: int = span(0, GRIEVOUS)  # the same if it parries
    harm_rolling: int = span(0, GRIEVOUS)  # the same if it rolls
    harm_absorbing: int = span(0, GRIEVOUS)  # the same if it absorbs


class Ally(layout.Ally):
    health: int = span(0, MAX_HEALTH)  # its Health left
    down: int = span(0, 1)  # 1 if it is stunned or prone


class Enemy(layout.Enemy):
    in_reach: int = span(0, 1)  # 1 if it is on my square or the next, with no wall between
    acts_first: int = span(0, 1)  # 1 if its initiative is higher than mine
    health: int = span(0, MAX_HEALTH)  # its Health left
    damage: int = span(0, MAX_DAMAGE)  # the damage of its weapon
    cuirass: int = span(0, MAX_CUIRASS)  # its body armour's present bonus
    potion: int = span(0, 1)  # 1 if it has a healing potion
    down: int = span(0, 1)  # 1 if it is stunned or prone
    prone: int = span(0, 1)  # 1 if it is prone
    parried: int = span(0, 1)  # 1 if its defence last round was Parry
    absorbed: int = span(0, 1)  # 1 if its defence last round was Absorb
    my_hit: int = span(0, 100)  # per cent chance that my plain attack hits if it evades, were it in reach
    its_hit: int = span(0, 100)  # per cent chance that its plain attack hits me, likewise
    my_wrestle: int = span(0, 100)  # per cent chance that I would win a Wrestle with it


class Observation(layout.Observation):
    me: Own = one(Own)
    allies: Sequence[Ally] = many(Ally, FRIENDS)
    enemies: Sequence[Enemy] = many(Enemy, FOES)


@rule
def _tenths(view: World, me: int, enemies: int, defence: int) -> int:
    return min(harm(view, me, enemies, defence) // 10, GRIEVOUS)


@rule
def describe_self(view: World, me: int, out: Own) -> None:
    warrior, enemies = view.fighters[me], assailants(view, me)
    out.health, out.potion, out.down = warrior.health, warrior.potion, is_down(warrior)
    out.attack, out.agility, out.damage = attack_bonus(warrior), warrior.agility, WEAPONS[warrior.weapon].damage
    out.armor, out.cuirass, out.dents = armor(warrior, False), warrior.cuirass, warrior.dents
    out.knows_wall_jump = has_bit(warrior.learned, WALL_JUMP)
    out.knows_wrestle = has_bit(warrior.learned, WRESTLE)
    out.knows_dive = has_bit(warrior.learned, DIVE)
    if enemies:
        out.assailants = min(count_bits(enemies), CROWD)
        out.harm_evading, out.harm_parrying = _tenths(view, me, enemies, EVADE), _tenths(view, me, enemies, PARRY)
        out.harm_rolling, out.harm_absorbing = _tenths(view, me, enemies, ROLL), _tenths(view, me, enemies, ABSORB)


@rule
def describe_ally(view: World, me: int, other: int, out: Ally) -> None:
    out.health, out.down = view.fighters[other].health, is_down(view.fighters[other])


@rule
def describe_enemy(view: World, me: int, other: int, out: Enemy) -> None:
    warrior, enemy = view.fighters[me], view.fighters[other]
    out.in_reach, out.health, out.damage = in_reach(view, me, other), enemy.health, WEAPONS[enemy.weapon].damage
    out.cuirass, out.potion, out.acts_first = enemy.cuirass, enemy.potion, enemy.initiative > warrior.initiative
    out.down, out.prone = is_down(enemy), enemy.prone & THIS_ROUND
    out.parried, out.absorbed = enemy.defence == PARRY, enemy.defence == ABSORB
    out.my_hit, out.its_hit = hit_chance(warrior, enemy, EVADE, 0), hit_chance(enemy, warrior, EVADE, 0)
    out.my_wrestle = chance_to_exceed(warrior.strength, enemy.strength)
