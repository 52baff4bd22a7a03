"""KILLQUEST's part of the observation."""

from collections.abc import Sequence

from kq_env.arena import layout
from kq_env.arena.board import marked
from kq_env.arena.grid import DARK, MAX_SIDE, distance, x_of, y_of
from kq_env.arena.state import FOES, FRIENDS, NOBODY
from kq_env.native import count_bits, many, one, rule, span
from kq_env.rulesets.killquest.fighting import threats
from kq_env.rulesets.killquest.fighting.defence import is_sheltered, missile_defence
from kq_env.rulesets.killquest.fighting.odds import hit_chance, mean_damage
from kq_env.rulesets.killquest.fighting.wounds import is_helpless
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import carries
from kq_env.rulesets.killquest.gear.handling import is_jammed
from kq_env.rulesets.killquest.masks import rounds_at_hand
from kq_env.rulesets.killquest.state import ACROBAT, MAX_HP, MAX_STAT, NONE, WALL_HEIGHT, Fighter, World
from kq_env.rulesets.killquest.tables import ITEMS

MAX_DAMAGE = 60
MAX_MARGIN = 20
MAX_SPARE = 60
FAR_OFF = 2 * MAX_SIDE


class Own(layout.Own):
    hp: int = span(0, MAX_HP)  # hit points left; it dies at 0
    max_hp: int = span(0, MAX_HP)  # hit points when unhurt
    strength: int = span(0, MAX_STAT)  # its STR stat, for melee and heavy guns
    dex: int = span(0, MAX_STAT)  # its DEX stat, for aim and for defence in melee
    iq: int = span(0, MAX_STAT)  # its IQ stat, for initiative
    luck: int = span(0, MAX_STAT)  # its LUCK stat, for fumbles and saves
    walk: int = span(0, 5)  # squares that it can walk in one move
    run: int = span(0, 6)  # squares that it can run in one move
    moved: int = span(0, 6)  # squares moved this round, which make it harder to hit
    defence: int = span(-MAX_STAT, 2 * MAX_STAT)  # against a shot from its own square, before any shield
    height: int = span(-WALL_HEIGHT, WALL_HEIGHT)  # feet above the floor on a wall, or below it in a pit
    slimed: int = span(0, 10)  # which round it is spending in slime, where the tenth kills; 0 outside
    helpless: int = span(0, 1)  # 1 if it has no combat move this round
    acrobat: int = span(0, 1)  # 1 if it has the acrobat skill
    weapon: int = span(0, items.EXPLOSIVE - 1)  # the weapon in hand, as an index into `tables.NAMES`; 0 is none
    attack: int = span(0, 65)  # its attack score with that weapon: DEX, skill and scope
    range: int = span(0, 10)  # that gun's range, in squares
    shots: int = span(0, 6)  # single shots that the gun can fire in a round
    bursts: int = span(0, 1)  # 1 if the gun can fire a burst
    bullet: int = span(0, 49)  # mean damage of one bullet from the gun, on an unarmoured target
    loaded: int = span(0, 30)  # rounds of ammunition in the gun
    holds: int = span(0, 30)  # rounds of ammunition that the gun holds when full
    spare: int = span(0, MAX_SPARE)  # spare rounds that the gun could load, up to 60
    loader: int = span(0, 1)  # 1 if it carries a speed loader
    jammed: int = span(0, 1)  # 1 if a gun in its hands is jammed
    unready: int = span(0, 1)  # 1 if its weapons must be readied, which delays its next attack
    paired: int = span(0, 1)  # 1 if it holds a pair of weapons, one in each hand
    reserve: int = span(0, items.EXPLOSIVE - 1)  # the weapon that a switch would draw, numbered like `weapon`
    explosive: int = span(0, 1)  # 1 if it has an explosive grenade outside its pack
    other_grenades: int = span(0, 3)  # how many kinds of smoke, CS and flare grenade it has outside its pack
    first_aid_kit: int = span(0, 1)  # 1 if it carries a first aid kit
    armoured: int = span(0, 1)  # 1 if it wears body armour
    shielded: int = span(0, 1)  # 1 if it holds a riot shield
    masked: int = span(0, 1)  # 1 if it is wearing a gas mask
    lit: int = span(0, 1)  # 1 if it has a light, from a flashlight or a miner's helmet
    laden: int = span(0, 1)  # 1 if it is carrying treasure
    in_the_dark: int = span(0, 1)  # 1 if its square is dark
    sheltered: int = span(0, 1)  # 1 if it is in a base, which no shot enters or leaves until the fire is lit
    open_sky: int = span(0, 1)  # 1 if the map has no ceiling
    salvaging: int = span(0, 1)  # 1 if the battle is won, and the winners are collecting gear
    grenade_near: int = span(0, 1)  # 1 if the team knows of a live grenade
    grenade_dx: int = span(-MAX_SIDE, MAX_SIDE)  # squares east to the nearest such grenade
    grenade_dy: int = span(-MAX_SIDE, MAX_SIDE)  # squares south to it


class Ally(layout.Ally):
    hp: int = span(0, MAX_HP)  # its hit points left
    range: int = span(0, 10)  # the range of the gun in its hand, in squares
    loaded: int = span(0, 30)  # rounds of ammunition in that gun
    initiative: int = span(-13, MAX_STAT)  # its IQ, less delays for its weapon; the higher attacks first


class Enemy(layout.Enemy):
    """Odds are for the two fighters where they stand, ignoring walls."""

    hp: int = span(0, MAX_HP)  # its hit points left
    range: int = span(0, 10)  # the range of the gun in its hand, in squares
    run: int = span(0, 6)  # squares that it can run in one move
    moved: int = span(0, 6)  # squares that it has moved this round
    helpless: int = span(0, 1)  # 1 if it has no combat move this round
    armoured: int = span(0, 1)  # 1 if it wears body armour
    lead: int = span(-MAX_MARGIN, MAX_MARGIN)  # my initiative less its initiative
    my_margin: int = span(-MAX_MARGIN, MAX_MARGIN)  # my attack less its defence, before the dice, for one shot
    my_chance: int = span(0, 100)  # per cent chance that one shot of mine hits; 0 out of range
    my_damage: int = span(0, MAX_DAMAGE)  # mean damage of my best volley, misses included; 0 out of range
    their_margin: int = span(-MAX_MARGIN, MAX_MARGIN)  # its attack less my defence, likewise
    their_chance: int = span(0, 100)  # per cent chance that one shot of its hits me; 0 out of range
    their_damage: int = span(0, MAX_DAMAGE)  # mean damage of its best volley, supposing a full, plain load
    my_blow_chance: int = span(0, 100)  # per cent chance that my melee attack would hit, were it in reach


class Observation(layout.Observation):
    me: Own = one(Own)
    allies: Sequence[Ally] = many(Ally, FRIENDS)
    enemies: Sequence[Enemy] = many(Enemy, FOES)


@rule
def _loaded(fighter: Fighter) -> int:
    return min(30, fighter.kit.items[max(0, fighter.main)].amount) * (fighter.main != NONE)


@rule
def _clipped(margin: int) -> int:
    return max(-MAX_MARGIN, min(MAX_MARGIN, margin))


@rule
def describe_self(view: World, me: int, out: Own) -> None:
    fighter = view.fighters[me]
    gun = ITEMS[fighter.weapon]
    out.hp, out.max_hp = fighter.hp, fighter.max_hp
    out.strength, out.dex, out.iq, out.luck = fighter.strength, fighter.dex, fighter.iq, fighter.luck
    out.walk, out.run, out.moved, out.defence = fighter.walk, fighter.run, fighter.moved, missile_defence(fighter, 0)
    out.height, out.slimed, out.helpless = fighter.height, fighter.slimed, is_helpless(fighter)
    out.acrobat = fighter.skills[ACROBAT] > 0
    out.weapon, out.attack, out.range, out.shots, out.bursts = (
        fighter.weapon,
        fighter.aim,
        gun.range,
        gun.shots,
        gun.bursts,
    )
    out.bullet = int(mean_damage(fighter.weapon, threats.loaded_ammo(fighter), False))
    out.loaded, out.holds, out.spare = _loaded(fighter), gun.holds, min(fighter.spare, MAX_SPARE)
    out.loader, out.jammed = carries(fighter, items.LOADER), is_jammed(fighter)
    out.unready, out.paired = fighter.unready, fighter.paired
    out.reserve = fighter.kit.items[max(0, fighter.reserve)].kind * (fighter.reserve != NONE)
    out.explosive = fighter.handy >> items.EXPLOSIVE & 1
    out.other_grenades = count_bits(fighter.handy >> items.SMOKE & 7)
    out.first_aid_kit = carries(fighter, items.FIRST_AID_KIT)
    out.armoured, out.shielded, out.masked = fighter.armoured, fighter.shielded, fighter.masked
    out.lit, out.laden = fighter.lit, fighter.laden
    out.in_the_dark, out.sheltered = marked(view, fighter.square, DARK), is_sheltered(view, fighter.square)
    out.open_sky, out.salvaging = view.open_sky, view.victor != NOBODY
    nearest = FAR_OFF
    for index in range(view.grenade_count):
        square = view.grenades[index].square
        if distance(fighter.square, square) < nearest:
            nearest, out.grenade_near = distance(fighter.square, square), 1
            out.grenade_dx, out.grenade_dy = x_of(square) - x_of(fighter.square), y_of(square) - y_of(fighter.square)


@rule
def describe_ally(view: World, me: int, other: int, out: Ally) -> None:
    ally = view.fighters[other]
    out.hp, out.range, out.loaded = ally.hp, ITEMS[ally.weapon].range, _loaded(ally)
    out.initiative = threats.quickness(ally)


@rule
def describe_enemy(view: World, me: int, other: int, out: Enemy) -> None:
    fighter, enemy = view.fighters[me], view.fighters[other]
    squares, ammo = distance(fighter.square, enemy.square), threats.loaded_ammo(fighter)
    out.hp, out.range, out.run, out.moved = enemy.hp, ITEMS[enemy.weapon].range, enemy.run, enemy.moved
    out.helpless, out.armoured = is_helpless(enemy), enemy.armoured
    out.lead = _clipped(threats.quickness(fighter) - threats.quickness(enemy))
    mine = threats.shot_margin(fighter, ammo, enemy, squares)
    theirs = threats.shot_margin(enemy, items.PLAIN, fighter, squares)
    out.my_margin, out.their_margin = _clipped(mine), _clipped(theirs)
    out.my_blow_chance = int(100 * threats.blow_chance(fighter, enemy))
    my_damage = threats.volley_damage(fighter, ammo, rounds_at_hand(fighter), enemy, mine)
    their_damage = threats.volley_damage(enemy, items.PLAIN, ITEMS[enemy.weapon].holds, fighter, theirs)
    i_reach, they_reach = threats.can_reach(fighter, squares), threats.can_reach(enemy, squares)
    out.my_chance, out.my_damage = i_reach * int(100 * hit_chance(mine)), i_reach * min(MAX_DAMAGE, int(my_damage))
    out.their_chance = they_reach * int(100 * hit_chance(theirs))
    out.their_damage = they_reach * min(MAX_DAMAGE, int(their_damage))
