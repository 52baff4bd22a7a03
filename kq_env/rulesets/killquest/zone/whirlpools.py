"""MAP-7: the six things that a whirlpool can do."""

from kq_env.arena.dice import die, roll
from kq_env.arena.events import tell
from kq_env.arena.knowledge import place, reveal
from kq_env.arena.state import seats
from kq_env.native import copy_record, rule, scratch
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.fighting import wounds
from kq_env.rulesets.killquest.fighting.shooting import bullet_damage
from kq_env.rulesets.killquest.gear import carrying, items
from kq_env.rulesets.killquest.gear.handling import acquire, has_room_to_take
from kq_env.rulesets.killquest.state import MAX_ITEMS, NONE, Fighter, Game, Item, Kit
from kq_env.rulesets.killquest.stats import attempt
from kq_env.rulesets.killquest.tables import ITEMS

SWEPT, BATTERED, MELTED, HEALED, RESTORED, WARPED = range(1, 7)
SKIRT_NEED = 10
COOK_OFF_NEED = 15


@rule
def whirl(game: Game, me: int) -> None:
    fighter = game.world.fighters[me]
    result = die(game.dice, 6)
    tell(game, events.WHIRLED, me, result - 1, 0, 0, 0)
    if result == SWEPT:
        _sweep_away(game, me)
    elif result == BATTERED:
        wounds.stun(game, me, wounds.roll_stun(game))
    elif result == MELTED:
        _melt(game, me)
    elif result == HEALED:
        wounds.heal(fighter, fighter.max_hp)
    elif result == RESTORED:
        _restore(game, me)
    elif result == WARPED:
        fighter.warp = True


@rule
def _sweep_away(game: Game, me: int) -> None:
    """2d6 picks among the other pools. Arriving sets nothing off."""
    fighter = game.world.fighters[me]
    if game.pool_count < 2:
        return
    skip = (roll(game.dice, 2, 6) - 2) % (game.pool_count - 1)
    for index in range(game.pool_count):
        if game.pools[index] != fighter.square:
            if skip == 0:
                place(game, me, game.pools[index])
                reveal(game, fighter.team, fighter.square)
                return
            skip -= 1


@rule
def _melt(game: Game, me: int) -> None:
    """MAP-8: all metal is lost. On a failed save every round goes off too, for half of their total damage."""
    fighter = game.world.fighters[me]
    kit, total = fighter.kit, 0
    saved = attempt(game, me, events.SAVE_AMMO, fighter.luck, COOK_OFF_NEED)
    bullet = scratch(Item)
    for index in range(kit.count - 1, -1, -1):
        item = kit.items[index]
        bullet.kind, bullet.ammo = item.model if item.kind == items.ROUNDS else item.kind, item.ammo
        for _ in range(item.amount if items.is_gun(bullet.kind) and not saved else 0):
            total += bullet_damage(game, bullet, False)
        if ITEMS[item.kind].metal:
            carrying.remove_item(kit, index)
    carrying.take_stock(fighter)
    game.stirred = True  # its light may have gone
    if total > 0:
        wounds.hurt(game, me, min(total // 2, 32767), events.COOK_OFF)


@rule
def remember_kits(game: Game) -> None:
    """Number every starting item, so that a whirlpool can tell what has been spent from what has changed hands."""
    for seat in range(seats(game.world)):
        kit = game.world.fighters[seat].kit
        for index in range(kit.count):
            kit.items[index].serial = seat * MAX_ITEMS + index + 1
        copy_record(game.starting_kits[seat], kit)


@rule
def _index_of(kit: Kit, serial: int) -> int:
    for index in range(kit.count):
        if kit.items[index].serial == serial:
            return index
    return NONE


@rule
def _exists(game: Game, serial: int) -> bool:
    for seat in range(seats(game.world)):
        if _index_of(game.world.fighters[seat].kit, serial) != NONE:
            return True
    for index in range(game.loot_count):
        if game.loot[index].item.serial == serial:
            return True
    return False


@rule
def _is_wanted(fighter: Fighter, item: Item) -> bool:
    replaced = (fighter.carried & items.ONE_EACH_BITS) >> item.kind & 1 != 0
    return has_room_to_take(fighter) and not replaced and (item.kind != items.ROUNDS or item.amount > 0)


@rule
def _restore(game: Game, me: int) -> None:
    """Once a battle, refill what the fighter still has of its starting kit, and return what no longer exists."""
    fighter, start, item = game.world.fighters[me], game.starting_kits[me], scratch(Item)
    if fighter.restored:
        return
    fighter.restored = True
    for entry in range(start.count):
        copy_record(item, start.items[entry])
        index = _index_of(fighter.kit, item.serial)
        if item.kind == items.ROUNDS:
            left = 0 if index == NONE else fighter.kit.items[index].amount
            item.amount = min(item.amount, left + max(0, carrying.room_for_rounds(fighter)))
        if index != NONE:
            kept = fighter.kit.items[index]
            kept.amount, kept.ammo, kept.model = max(kept.amount, item.amount), item.ammo, item.model
        elif _is_wanted(fighter, item) and not _exists(game, item.serial):
            acquire(game, me, item)
        carrying.take_stock(fighter)
