"""Drawing, switching, reloading and picking things up."""

from kq_env.arena.events import tell
from kq_env.native import copy_record, rule, scratch
from kq_env.rulesets.killquest import events, tables
from kq_env.rulesets.killquest.fighting.wounds import hurt_by
from kq_env.rulesets.killquest.gear import carrying, items
from kq_env.rulesets.killquest.gear.carrying import add_item, find, hands_for, hands_free, place_for, take_stock, use_up
from kq_env.rulesets.killquest.gear.loot import drop, lay_down_new, remove_loot
from kq_env.rulesets.killquest.state import (
    BELT,
    HAND,
    HIDDEN_KEY,
    HOLSTER,
    MAX_AMOUNT,
    MAX_ITEMS,
    NONE,
    PACK,
    WORN,
    Fighter,
    Game,
    Item,
)
from kq_env.rulesets.killquest.stats import fumbles
from kq_env.rulesets.killquest.tables import ITEMS
from kq_env.rulesets.killquest.zone.perception import clear_floor


@rule
def _hold(game: Game, me: int, index: int) -> None:
    """ACT-7: take an item in hand. What was there is stowed, or dropped if there is no room."""
    fighter = game.world.fighters[me]
    kit, kind = fighter.kit, fighter.kit.items[index].kind
    kit.items[index].place = WORN  # frees its place for what it replaces
    keep_treasure = fighter.laden and hands_for(fighter, items.TREASURE) + hands_for(fighter, kind) <= 2
    keep_weapon = kind == items.TREASURE and hands_for(fighter, kind) + hands_for(fighter, fighter.weapon) <= 2
    kept = fighter.main if keep_weapon and not fighter.laden else NONE
    for other in range(kit.count - 1, -1, -1):
        held = kit.items[other]
        if held.place == HAND and other != kept and not (held.kind == items.TREASURE and keep_treasure):
            place = place_for(fighter, held.kind)
            if place == NONE:
                drop(game, me, other)
                index -= other < index
            else:
                held.place = place
    kit.items[index].place = HAND
    carrying.fill_other_hand(fighter, kind)
    fighter.unready = False
    take_stock(fighter)


@rule
def switch_weapons(game: Game, me: int, index: int) -> None:
    """ACT-7: draw a stowed weapon."""
    fighter = game.world.fighters[me]
    _hold(game, me, index)
    tell(game, events.READIED, me, fighter.weapon, 0, 0, 0)


@rule
def switch_in_haste(game: Game, me: int, index: int) -> bool:
    """ACT-7: a check on 3d6, or 2d6 with no weapon to put away (ACT-9). CORE-11: a fumble drops the new one."""
    fighter = game.world.fighters[me]
    if fumbles(game, me, 2 if fighter.main == NONE else 3):
        drop(game, me, index)
        take_stock(fighter)
        return False
    switch_weapons(game, me, index)
    return True


@rule
def _is_stowed(item: Item) -> bool:
    return items.is_weapon(item.kind) and item.place != HAND and item.place != PACK


@rule
def stowed_weapons(fighter: Fighter) -> int:
    """A bit for each kind of weapon that can be drawn."""
    kinds = 0
    for index in range(fighter.kit.count):
        kinds |= _is_stowed(fighter.kit.items[index]) << fighter.kit.items[index].kind
    return kinds


@rule
def draw(game: Game, me: int, kind: int, at_leisure: bool) -> None:
    """ACT-11: draw a chosen weapon; of several alike, the one with the most shots. After a move it can be fumbled."""
    kit, best, most = game.world.fighters[me].kit, NONE, -1
    for index in range(kit.count):
        item = kit.items[index]
        shots = 0 if item.jammed else item.amount + 1
        if item.kind == kind and _is_stowed(item) and shots > most:
            best, most = index, shots
    if at_leisure:
        switch_weapons(game, me, best)
    else:
        switch_in_haste(game, me, best)


@rule
def ready_weapons(game: Game, me: int) -> None:
    """ACT-9."""
    game.world.fighters[me].unready = False
    tell(game, events.READIED, me, game.world.fighters[me].weapon, 0, 0, 0)


@rule
def ready_in_haste(game: Game, me: int) -> bool:
    """ACT-9: an unready weapon needs a check on 2d6 to be used at once. CORE-11: a fumble drops it."""
    fighter = game.world.fighters[me]
    if not fighter.unready or fighter.main == NONE:
        return True
    if fumbles(game, me, 2):
        drop(game, me, fighter.main)
        take_stock(fighter)
        return False
    ready_weapons(game, me)
    return True


@rule
def drop_held(game: Game, me: int) -> None:
    """CARRY-8: let go of treasure, or else of the weapon in hand."""
    fighter = game.world.fighters[me]
    drop(game, me, find(fighter.kit, items.TREASURE) if fighter.laden else fighter.main)
    take_stock(fighter)


@rule
def drop_kind(game: Game, me: int, kind: int) -> None:
    """CARRY-9: let go of any one item. Of several alike it is the one least in use, and of rounds a whole type."""
    fighter, best, least = game.world.fighters[me], NONE, 3
    for index in range(fighter.kit.count):
        item = fighter.kit.items[index]
        in_use = item.place == HAND or (kind == items.ROUNDS and item.model == fighter.weapon)
        use = 2 if in_use else 0 if item.place == PACK else 1
        if item.kind == kind and use <= least:
            best, least = index, use
    lit = fighter.lit
    drop(game, me, best)
    take_stock(fighter)
    game.stirred = game.stirred or fighter.lit != lit


@rule
def can_speed_load(fighter: Fighter) -> bool:
    """ACT-8: a speed loader costs a square of walking, and rules out running."""
    quiet = (not fighter.ran) & (fighter.moved < fighter.walk)
    return fighter.can_reload & quiet & carrying.carries(fighter, items.LOADER)


@rule
def reload(game: Game, me: int, with_loaders: bool) -> None:
    """ACT-8, AMMO-5: fill each gun in hand, spending a loader on each if they are used."""
    fighter = game.world.fighters[me]
    kit = fighter.kit
    for _ in range(2):
        index = fighter.main if carrying.wants_rounds(kit, fighter.main) else fighter.off
        if not carrying.wants_rounds(kit, index) or (with_loaders and not carrying.carries(fighter, items.LOADER)):
            return
        gun = kit.items[index]
        tell(game, events.RELOADED, me, gun.kind, 0, 0, 0)
        stack = carrying.rounds_for(kit, gun)
        rounds = min(kit.items[stack].amount, ITEMS[gun.kind].holds - gun.amount)
        gun.amount, gun.ammo = gun.amount + rounds, kit.items[stack].ammo
        use_up(fighter, stack, rounds)
        if with_loaders:
            use_up(fighter, find(kit, items.LOADER), 1)


@rule
def reload_launcher(game: Game, me: int) -> None:
    """GREN-14: load the first grenade carried, explosives before the rest."""
    fighter = game.world.fighters[me]
    for kind in range(items.EXPLOSIVE, items.FLARE + 1):
        if carrying.carries(fighter, kind):
            fighter.kit.items[fighter.main].model = kind
            carrying.remove_item(fighter.kit, find(fighter.kit, kind))
            take_stock(fighter)
            tell(game, events.RELOADED, me, items.M203, 0, 0, 0)
            return


@rule
def is_jammed(fighter: Fighter) -> bool:
    main, off = fighter.kit.items[max(0, fighter.main)], fighter.kit.items[max(0, fighter.off)]
    return (fighter.main != NONE) & main.jammed | (fighter.off != NONE) & off.jammed


@rule
def clear_jam(game: Game, me: int) -> None:
    """GUN-4: clear one gun."""
    fighter = game.world.fighters[me]
    fighter.kit.items[fighter.main if fighter.kit.items[fighter.main].jammed else fighter.off].jammed = False
    take_stock(fighter)
    tell(game, events.CLEARED, me, 0, 0, 0, 0)


@rule
def take(game: Game, me: int, kind: int) -> None:
    """CARRY-8: take one item from the square, or else out of the backpack."""
    fighter = game.world.fighters[me]
    if kind == items.KEY and game.world.squares[fighter.square].floor == HIDDEN_KEY:
        clear_floor(game, fighter.square)
        lay_down_new(game, kind, fighter.square)
    found = _best_loot(game, me, kind)
    if found != NONE and (kind == items.KEY or fighter.underfoot >> kind & 1):  # not what fell since the reveal
        _pick_up(game, me, found)
    elif fighter.unpackable >> kind & 1:
        _unpack(game, me, kind)
    take_stock(fighter)


@rule
def _best_loot(game: Game, me: int, kind: int) -> int:
    """Of several alike, the fullest; but rounds that fit the gun in hand come first."""
    fighter = game.world.fighters[me]
    best, most = NONE, -1
    for index in range(game.loot_count):
        item = game.loot[index].item
        if game.loot[index].square == fighter.square and item.kind == kind:
            appeal = item.amount + MAX_AMOUNT * (kind == items.ROUNDS and item.model == fighter.weapon)
            if appeal > most:
                best, most = index, appeal
    return best


@rule
def _pick_up(game: Game, me: int, index: int) -> None:
    fighter, loot = game.world.fighters[me], game.loot[index]
    item = scratch(Item)
    copy_record(item, loot.item)
    tell(game, events.TOOK, me, item.kind, 0, 0, 0)
    if item.rig > 0 and loot.owner != me:  # GEAR-14, GEAR-15
        rigger = loot.owner + 0
        remove_loot(game, index)
        hurt_by(game, me, item.rig, events.RIG, rigger)
        return
    if item.kind == items.ROUNDS:
        item.amount = max(0, min(item.amount, carrying.room_for_rounds(fighter)))
        loot.item.amount -= item.amount
    if item.kind != items.ROUNDS or loot.item.amount == 0:
        remove_loot(game, index)
    if item.kind != items.ROUNDS or item.amount > 0:
        acquire(game, me, item)


@rule
def acquire(game: Game, me: int, item: Item) -> None:
    """ACT-10: find a place for a new item, dropping what must go. The kit has room for one more entry."""
    fighter = game.world.fighters[me]
    kit, kind = fighter.kit, item.kind
    for index in range(kit.count):
        same = kit.items[index]
        alike = same.kind == kind and same.model == item.model and same.ammo == item.ammo and same.rig == item.rig
        if alike and ITEMS[kind].bulk == tables.LOOSE and same.amount + item.amount <= MAX_AMOUNT:
            same.amount += item.amount
            return
    place = place_for(fighter, kind)
    unarmed = fighter.main == NONE and not fighter.laden
    if kind == items.TREASURE or (items.is_weapon(kind) and (unarmed or place == NONE)):
        _hold(game, me, add_item(kit, item, WORN))
    elif (kind == items.SHIELD or kind == items.FLASHLIGHT) and hands_free(fighter) > 0:
        add_item(kit, item, HAND)
    else:
        if place == NONE:
            drop(game, me, _last_at(fighter, BELT))
        add_item(kit, item, BELT if place == NONE else place)


@rule
def has_room_to_take(fighter: Fighter) -> bool:
    return fighter.kit.count < MAX_ITEMS


@rule
def _last_at(fighter: Fighter, place: int) -> int:
    last = NONE
    for index in range(fighter.kit.count):
        if fighter.kit.items[index].place == place and ITEMS[fighter.kit.items[index].kind].bulk != tables.LOOSE:
            last = index
    return last


@rule
def _unpack(game: Game, me: int, kind: int) -> None:
    """Move an item to a holster or the belt. If those are full, it changes places with what is there."""
    fighter = game.world.fighters[me]
    kit, place = fighter.kit, HOLSTER if ITEMS[kind].bulk == tables.PISTOL else BELT
    for index in range(kit.count):
        if kit.items[index].kind == kind and kit.items[index].place == PACK:
            if carrying.count_at(kit, place) == carrying.SLOTS:
                kit.items[_last_at(fighter, place)].place = PACK
            kit.items[index].place = place
            carrying.fill_other_hand(fighter, items.NOTHING)
            tell(game, events.TOOK, me, kind, 0, 0, 0)
            return
