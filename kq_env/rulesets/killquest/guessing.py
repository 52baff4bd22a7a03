"""For searching bots: a likely kit for an enemy of whom only the outside is known."""

from kq_env.arena.dice import Dice, below
from kq_env.native import copy_public, copy_record, rule, scratch, wipe
from kq_env.rulesets.killquest import items
from kq_env.rulesets.killquest.carrying import add_item, take_stock
from kq_env.rulesets.killquest.items import ITEMS
from kq_env.rulesets.killquest.state import BELT, HAND, MAX_LEVEL, WORN, Battle, Gladiator, Item

SPARE_ROUNDS = 18


@rule
def _give(fighter: Gladiator, kind: int, place: int, amount: int, ammo: int) -> None:
    item = scratch(Item)
    wipe(item)
    item.kind, item.amount, item.ammo = kind, amount, ammo
    item.model = fighter.weapon if kind == items.ROUNDS else items.NOTHING
    add_item(fighter.kit, item, place)


@rule
def guess(game: Battle, enemy: Gladiator, stand_in: Gladiator, dice: Dice) -> None:
    """It has what it is seen to have, a gun that is probably full, and a stand-in's taste in ammunition."""
    ammo, weapon, known = stand_in.kit.items[0].ammo, enemy.weapon, scratch(Gladiator)
    wipe(known)
    copy_public(known, enemy)
    if weapon:
        known.weapon_levels[weapon] = max(0, min(MAX_LEVEL, enemy.aim - enemy.dex))
        holds = ITEMS[weapon].holds
        for _ in range(2 if enemy.paired else 1):
            _give(known, weapon, HAND, holds if below(dice, 3) else below(dice, holds + 1), ammo)
    if items.is_gun(weapon):
        _give(known, items.ROUNDS, BELT, SPARE_ROUNDS, ammo)
    if enemy.armoured:
        _give(known, items.ARMOUR, WORN, 0, items.PLAIN)
    if enemy.shielded:
        _give(known, items.SHIELD, HAND, ITEMS[items.SHIELD].holds, items.PLAIN)
    if enemy.lit:
        _give(known, items.HELMET, WORN, 0, items.PLAIN)
    if enemy.masked:
        _give(known, items.GAS_MASK, WORN, 0, items.PLAIN)
    if enemy.laden:
        _give(known, items.TREASURE, HAND, 0, items.PLAIN)
    take_stock(known)
    copy_record(enemy, known)
