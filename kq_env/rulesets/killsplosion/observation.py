"""Killsplosion's part of the observation."""

from collections.abc import Sequence

from kq_env.arena import layout
from kq_env.arena.grid import MAX_SIDE, PRIZE, distance, x_of, y_of
from kq_env.arena.state import FOES, FRIENDS, has_bit
from kq_env.native import many, one, rule, span
from kq_env.rulesets.killsplosion.masks import speed
from kq_env.rulesets.killsplosion.state import World
from kq_env.rulesets.killsplosion.tables import (
    ARM_PENALTY,
    BASE_DEFENCE,
    CHEST,
    COMMON_SENSE,
    COOL,
    CUNNING,
    HEAD,
    KEVLAR,
    LONGEST_REACH,
    MAX_ATTRIBUTE,
    MAX_HP,
    MAX_LOOSE_GUNS,
    MAX_POOL,
    MAX_RANK,
    NO_WEAPON,
    OUTGUESS_RANK,
    QUIET_ROUNDS,
    SHOW_OFF_RANK,
    STUNT_RANK,
    VEHICLES,
    WARY_RANK,
)
from kq_env.rulesets.killsplosion.weapons import best_weapon, hitting_faces, longest_reach, mean_damage
from kq_env.rulesets.killsplosion.wounds import arm_penalty, cushion, defence, is_winded, spare_hp

MAX_CHEST = MAX_HP + KEVLAR
MAX_SPARE = 100
MAX_MEAN = 21


class Own(layout.Own):
    head: int = span(0, MAX_HP)
    chest: int = span(0, MAX_CHEST)  # with Kevlar, here and below
    spare: int = span(0, MAX_SPARE)  # in arms, legs and groin
    cushion: int = span(0, MAX_HP)  # how much of the next hit the standing order keeps off the chest
    defence: int = span(0, BASE_DEFENCE + MAX_ATTRIBUTE)
    arm_penalty: int = span(0, 2 * ARM_PENALTY)
    winded: int = span(0, 1)
    cool: int = span(0, MAX_POOL)
    cunning: int = span(0, MAX_POOL)
    common_sense: int = span(0, MAX_POOL)
    stunt_rank: int = span(0, MAX_RANK)
    show_off_rank: int = span(0, MAX_RANK)
    outguess_rank: int = span(0, MAX_RANK)
    wary_rank: int = span(0, MAX_RANK)
    spent: int = span(0, 1)  # paid for a skill last round
    reach: int = span(0, LONGEST_REACH)
    speed: int = span(0, 7)
    ram_dice: int = span(0, 3)
    quiet: int = span(0, QUIET_ROUNDS)  # rounds towards running dry, once a gun has been fired
    out_of_ammunition: int = span(0, 1)
    first_aid: int = span(0, 1)
    gun_known: int = span(0, 1)  # the nearest of the scenario's guns that may still lie there
    gun_dx: int = span(-MAX_SIDE, MAX_SIDE)
    gun_dy: int = span(-MAX_SIDE, MAX_SIDE)


class Ally(layout.Ally):
    chest: int = span(0, MAX_CHEST)
    cunning: int = span(0, MAX_POOL)
    cool: int = span(0, MAX_POOL)


class Enemy(layout.Enemy):
    head: int = span(0, MAX_HP)
    chest: int = span(0, MAX_CHEST)
    spare: int = span(0, MAX_SPARE)
    my_hit: int = span(0, 100)  # percent, for a plain attack at this distance; 0 out of reach
    my_damage: int = span(0, MAX_MEAN)  # the mean of a hit
    its_hit: int = span(0, 100)  # supposing that its guns are loaded
    its_damage: int = span(0, MAX_MEAN)
    reach: int = span(0, LONGEST_REACH)
    spent: int = span(0, 1)
    winded: int = span(0, 1)
    has_headshot: int = span(0, 1)


class Observation(layout.Observation):
    me: Own = one(Own)
    allies: Sequence[Ally] = many(Ally, FRIENDS)
    enemies: Sequence[Enemy] = many(Enemy, FOES)


@rule
def describe_self(view: World, me: int, out: Own) -> None:
    killer = view.fighters[me]
    out.head, out.chest, out.spare = (
        killer.hp[HEAD],
        killer.hp[CHEST] + killer.kevlar,
        min(spare_hp(killer.hp), MAX_SPARE),
    )
    out.cushion, out.defence, out.arm_penalty = cushion(killer, killer.cover), defence(killer), arm_penalty(killer)
    out.cool, out.cunning, out.common_sense = killer.points[COOL], killer.points[CUNNING], killer.points[COMMON_SENSE]
    out.stunt_rank, out.show_off_rank = killer.ranks[STUNT_RANK], killer.ranks[SHOW_OFF_RANK]
    out.outguess_rank, out.wary_rank = killer.ranks[OUTGUESS_RANK], killer.ranks[WARY_RANK]
    out.winded, out.spent, out.first_aid = is_winded(killer), killer.spent, killer.first_aid
    out.reach, out.speed, out.ram_dice = longest_reach(killer), speed(killer), VEHICLES[killer.vehicle].dice
    out.quiet, out.out_of_ammunition = killer.quiet if killer.fired else 0, killer.empty != 0
    nearest = MAX_SIDE + 1
    for index in range(MAX_LOOSE_GUNS):
        square = view.gun_squares[index]
        if view.squares[square].contents & PRIZE and distance(killer.square, square) < nearest:
            nearest, out.gun_known = distance(killer.square, square), 1
            out.gun_dx, out.gun_dy = x_of(square) - x_of(killer.square), y_of(square) - y_of(killer.square)


@rule
def describe_ally(view: World, me: int, other: int, out: Ally) -> None:
    friend = view.fighters[other]
    out.chest, out.cool, out.cunning = friend.hp[CHEST] + friend.kevlar, friend.points[COOL], friend.points[CUNNING]


@rule
def describe_enemy(view: World, me: int, other: int, out: Enemy) -> None:
    killer, enemy = view.fighters[me], view.fighters[other]
    out.head, out.chest, out.spare = enemy.hp[HEAD], enemy.hp[CHEST] + enemy.kevlar, min(spare_hp(enemy.hp), MAX_SPARE)
    out.reach, out.spent, out.winded = longest_reach(enemy), enemy.spent, is_winded(enemy)
    out.has_headshot = has_bit(enemy.signatures, CUNNING)
    mine, theirs = best_weapon(killer, enemy), best_weapon(enemy, killer)
    if mine != NO_WEAPON:
        out.my_hit, out.my_damage = 5 * hitting_faces(killer, enemy, mine, 0), int(mean_damage(killer, mine))
    if theirs != NO_WEAPON:
        out.its_hit, out.its_damage = 5 * hitting_faces(enemy, killer, theirs, 0), int(mean_damage(enemy, theirs))
