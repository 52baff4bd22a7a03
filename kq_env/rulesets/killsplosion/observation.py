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
    head: int = span(0, MAX_HP)  # hit points in its head; it dies at 0
    chest: int = span(0, MAX_CHEST)  # hit points in its chest, plus its Kevlar; it dies at 0
    spare: int = span(0, MAX_SPARE)  # hit points in its arms, legs and groin, which it can live without
    cushion: int = span(0, MAX_HP)  # damage of the next hit that its standing order keeps off the chest
    defence: int = span(0, BASE_DEFENCE + MAX_ATTRIBUTE)  # what an attack roll must reach to hit it
    arm_penalty: int = span(0, 2 * ARM_PENALTY)  # what ruined arms take off its attack rolls
    winded: int = span(0, 1)  # 1 if a ruined groin costs it this round's action
    cool: int = span(0, MAX_POOL)  # points of Cool left to pay for skills
    cunning: int = span(0, MAX_POOL)  # points of Cunning left
    common_sense: int = span(0, MAX_POOL)  # points of Common Sense left
    stunt_rank: int = span(0, MAX_RANK)  # its rank in the Stunt skill
    show_off_rank: int = span(0, MAX_RANK)  # its rank in Show Off
    outguess_rank: int = span(0, MAX_RANK)  # its rank in Outguess
    wary_rank: int = span(0, MAX_RANK)  # its rank in Wary
    spent: int = span(0, 1)  # 1 if it paid for a skill last round, which is what Outguess predicts
    reach: int = span(0, LONGEST_REACH)  # the longest range of its loaded guns, in squares; 1 with none
    speed: int = span(0, 7)  # squares in a move, on foot or in its vehicle
    ram_dice: int = span(0, 3)  # its vehicle's damage dice for ramming; 0 on foot
    quiet: int = span(0, QUIET_ROUNDS)  # rounds running with no enemy in sight; at 3, guns that it has fired go empty
    out_of_ammunition: int = span(0, 1)  # 1 if any of its guns is empty
    first_aid: int = span(0, 1)  # 1 if it has an unused first aid kit
    gun_known: int = span(0, 1)  # 1 if one of the scenario's loose guns may still be lying on the map
    gun_dx: int = span(-MAX_SIDE, MAX_SIDE)  # squares east to the nearest such gun
    gun_dy: int = span(-MAX_SIDE, MAX_SIDE)  # squares south to it


class Ally(layout.Ally):
    chest: int = span(0, MAX_CHEST)  # hit points in its chest, plus its Kevlar
    cunning: int = span(0, MAX_POOL)  # its points of Cunning left
    cool: int = span(0, MAX_POOL)  # its points of Cool left


class Enemy(layout.Enemy):
    head: int = span(0, MAX_HP)  # hit points in its head
    chest: int = span(0, MAX_CHEST)  # hit points in its chest, plus its Kevlar
    spare: int = span(0, MAX_SPARE)  # hit points in its arms, legs and groin
    my_hit: int = span(0, 100)  # per cent chance that a plain attack with my best weapon hits; 0 out of reach
    my_damage: int = span(0, MAX_MEAN)  # mean damage of that attack if it hits
    its_hit: int = span(0, 100)  # its chance to hit me, likewise, supposing that its guns are loaded
    its_damage: int = span(0, MAX_MEAN)  # mean damage of that attack if it hits
    reach: int = span(0, LONGEST_REACH)  # the longest range of its guns, in squares; 1 with none
    spent: int = span(0, 1)  # 1 if it paid for a skill last round
    winded: int = span(0, 1)  # 1 if a ruined groin costs it this round's action
    has_headshot: int = span(0, 1)  # 1 if it holds the Headshot Signature Move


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
