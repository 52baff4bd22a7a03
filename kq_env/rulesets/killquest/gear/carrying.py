"""Where a fighter keeps things: hands, holsters, slings, belt and backpack."""

from kq_env.native import copy_record, rule, wipe
from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import (
    BELT,
    HAND,
    HOLSTER,
    NONE,
    PACK,
    SLING,
    TWO_WEAPONS,
    WORN,
    Fighter,
    Item,
    Kit,
    World,
)
from kq_env.rulesets.killquest.tables import ITEMS

SLOTS = 2  # of holsters, of slings and on the belt
ROUNDS_PER_ITEM = 20
_FIRST_ITEM, _ITEM_SIZE = Fighter.offsets["kit"] + Kit.offsets["items"], Item.dtype.itemsize
_USUAL_ITEMS = 4  # copies of one size are quicker than the shortest


@rule
def belt_rounds(fighter: Fighter) -> int:
    """CARRY-3."""
    return 3 * fighter.strength


@rule
def count_at(kit: Kit, place: int) -> int:
    count = 0
    for index in range(kit.count):
        count += kit.items[index].place == place and ITEMS[kit.items[index].kind].bulk != tables.LOOSE
    return count


@rule
def find(kit: Kit, kind: int) -> int:
    """Where the first item of a kind is in a kit, preferring one outside the pack; NONE if there is none."""
    found = NONE
    for index in range(kit.count):
        if kit.items[index].kind == kind:
            if kit.items[index].place != PACK:
                return index
            found = index
    return found


@rule
def loose_rounds(kit: Kit) -> int:
    total = 0
    for index in range(kit.count):
        if kit.items[index].kind == items.ROUNDS:
            total += kit.items[index].amount
    return total


@rule
def pack_load(fighter: Fighter) -> int:
    """CARRY-4: what the backpack holds, counted in rounds. It takes those that the belt cannot."""
    return ROUNDS_PER_ITEM * count_at(fighter.kit, PACK) + max(0, loose_rounds(fighter.kit) - belt_rounds(fighter))


@rule
def pack_room(fighter: Fighter) -> int:
    """CARRY-2, CARRY-4: there is no backpack while a rifle is slung."""
    return (0 if count_at(fighter.kit, SLING) else 10 * fighter.strength) - pack_load(fighter)


@rule
def room_for_rounds(fighter: Fighter) -> int:
    return max(0, belt_rounds(fighter) - loose_rounds(fighter.kit)) + pack_room(fighter)


@rule
def place_for(fighter: Fighter, kind: int) -> int:
    """CARRY-1, CARRY-2, CARRY-5, CARRY-6: where an item can be stowed, or NONE."""
    bulk = ITEMS[kind].bulk
    if bulk == tables.CLOTHING:
        return WORN
    if bulk == tables.LOOSE:
        return BELT
    if bulk == tables.BURDEN:
        return NONE
    if bulk == tables.RIFLE:
        return SLING if count_at(fighter.kit, SLING) < SLOTS and pack_load(fighter) == 0 else NONE
    place = HOLSTER if bulk == tables.PISTOL else BELT
    if count_at(fighter.kit, place) < SLOTS:
        return place
    return PACK if pack_room(fighter) >= ROUNDS_PER_ITEM else NONE


@rule
def hands_for(fighter: Fighter, kind: int) -> int:
    """GUN-8, CARRY-7: the strong need only one hand for an Uzi, or for treasure."""
    if kind == items.UZI and fighter.strength >= items.ONE_HANDED_UZI_STRENGTH:
        return 1
    if kind == items.TREASURE and fighter.strength >= items.ONE_HANDED_TREASURE_STRENGTH:
        return 1
    return ITEMS[kind].hands


@rule
def hands_free(fighter: Fighter) -> int:
    free = 2
    for index in range(fighter.kit.count):
        if fighter.kit.items[index].place == HAND:
            free -= hands_for(fighter, fighter.kit.items[index].kind)
    return free


@rule
def keenness(fighter: Fighter, held: int, kind: int) -> int:
    """CARRY-1, SKILL-7: beside the weapon `held`, a free hand takes its pair, else a shield, else a flashlight."""
    alike = (items.is_gun(kind) and items.is_gun(held)) or (items.is_melee(kind) and items.is_melee(held))
    keen = (
        3
        if alike and fighter.skills[TWO_WEAPONS]
        else 2
        if kind == items.SHIELD
        else 1
        if kind == items.FLASHLIGHT
        else 0
    )
    return keen if keen and hands_for(fighter, kind) <= hands_free(fighter) else 0


@rule
def fill_other_hand(fighter: Fighter, held: int) -> None:
    kit, best, keenest = fighter.kit, NONE, 0
    for index in range(kit.count):
        item = kit.items[index]
        if item.place != HAND and item.place != PACK and keenness(fighter, held, item.kind) > keenest:
            best, keenest = index, keenness(fighter, held, item.kind)
    if best != NONE:
        kit.items[best].place = HAND


@rule
def add_item(kit: Kit, item: Item, place: int) -> int:
    index = kit.count + 0
    kit.count += 1
    copy_record(kit.items[index], item)
    kit.items[index].place = place
    return index


@rule
def remove_item(kit: Kit, index: int) -> None:
    kit.count -= 1
    for later in range(index, kit.count):
        copy_record(kit.items[later], kit.items[later + 1])
    wipe(kit.items[kit.count])


@rule
def bytes_in_use(world: World, me: int) -> int:
    """The kit comes last, and beyond its count it is blank."""
    return _FIRST_ITEM + _ITEM_SIZE * max(_USUAL_ITEMS, world.fighters[me].kit.count)


@rule
def use_up(fighter: Fighter, index: int, amount: int) -> None:
    """Spend some of an item, which is gone when none is left."""
    fighter.kit.items[index].amount -= amount
    if fighter.kit.items[index].amount == 0:
        remove_item(fighter.kit, index)
    take_stock(fighter)


@rule
def rounds_for(kit: Kit, gun: Item) -> int:
    """AMMO-1: where in the kit there are rounds for a gun, or NONE. Types do not mix in one load."""
    found = NONE
    for index in range(kit.count):
        item = kit.items[index]
        if item.kind == items.ROUNDS and item.model == gun.kind:
            if item.ammo == gun.ammo:
                return index
            if gun.amount == 0:
                found = index
    return found


@rule
def attack_with(fighter: Fighter, gun: Item) -> int:
    """STAT-6, SKILL-6, GEAR-4: DEX, the skill with this model, and its scope."""
    return fighter.dex + fighter.weapon_levels[gun.kind] + gun.scope


@rule
def can_fire(fighter: Fighter, gun: Item) -> bool:
    """GUN-1: a gun that is too heavy can be carried, but not fired."""
    return gun.amount > 0 and not gun.jammed and fighter.strength >= ITEMS[gun.kind].strength


@rule
def take_stock(fighter: Fighter) -> None:
    """Sum up a kit that has changed, so that masks and observations need not search it."""
    kit = fighter.kit
    carried = handy = held = unpackable = 0
    main = off = reserve = NONE
    for index in range(kit.count):
        item = kit.items[index]
        kind = item.kind
        carried |= 1 << kind
        if item.place == PACK:
            wanted = items.is_weapon(kind) or items.is_grenade(kind) or kind == items.SHIELD or kind == items.FLASHLIGHT
            unpackable |= wanted << kind
            continue
        handy |= 1 << kind
        held |= (item.place == HAND) << kind
        if items.is_weapon(kind):
            if item.place != HAND:
                # Switching goes round the kit: the first stowed after those in hand, or else the first of all.
                if reserve == NONE or reserve < main:
                    reserve = index
            elif main == NONE:
                main = index
            else:
                off = index
    if off != NONE and _shots_left(fighter, kit.items[off]) > _shots_left(fighter, kit.items[main]):
        main, off = off, main
    fighter.carried, fighter.handy, fighter.unpackable = carried, handy, unpackable
    fighter.main, fighter.off, fighter.reserve, fighter.paired = main, off, reserve, off != NONE
    fighter.armoured, fighter.shielded = carried >> items.ARMOUR & 1 != 0, held >> items.SHIELD & 1 != 0
    fighter.lit = (held >> items.FLASHLIGHT | carried >> items.HELMET) & 1 != 0  # GEAR-6, GEAR-9
    fighter.laden = held >> items.TREASURE & 1 != 0
    fighter.masked = fighter.masked and carried >> items.GAS_MASK & 1 != 0
    _note_weapon(fighter)


@rule
def _shots_left(fighter: Fighter, gun: Item) -> int:
    return gun.amount if can_fire(fighter, gun) else 0


@rule
def _note_weapon(fighter: Fighter) -> None:
    kit = fighter.kit
    fighter.weapon = fighter.aim = fighter.spare = 0
    fighter.can_reload = False
    if fighter.main != NONE:
        weapon = kit.items[fighter.main]
        fighter.weapon, fighter.aim = weapon.kind, attack_with(fighter, weapon)
        stack = rounds_for(kit, weapon)
        fighter.spare = 0 if stack == NONE else kit.items[stack].amount
        fighter.can_reload = wants_rounds(kit, fighter.main) or wants_rounds(kit, fighter.off)
    # GREN-1: a two-handed gun can be held in one hand for a moment.
    fighter.free_hand = hands_free(fighter) > 0 or hands_for(fighter, fighter.weapon) == 2


@rule
def wants_rounds(kit: Kit, index: int) -> bool:
    """Whether the gun at `index`, if there is one, has room for rounds that the kit holds."""
    if index == NONE:
        return False
    gun = kit.items[index]
    return gun.amount < ITEMS[gun.kind].holds and rounds_for(kit, gun) != NONE


@rule
def carries(fighter: Fighter, kind: int) -> bool:
    return fighter.carried >> kind & 1 != 0


@rule
def amount_of(fighter: Fighter, kind: int) -> int:
    """How much is left in the first item of a kind; 0 if there is none."""
    return fighter.kit.items[find(fighter.kit, kind)].amount if carries(fighter, kind) else 0
