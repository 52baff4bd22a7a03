"""Turn a roster into fighter records and sheets, and say why one is not legal."""

from kq_env.arena.state import ALIVE
from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear import carrying, items, prices
from kq_env.rulesets.killquest.roster import LOWEST_STAT, NEW_STAT_CAP, WEAPON_SKILLS, FighterEntry, Gear, Roster
from kq_env.rulesets.killquest.state import HAND, MAX_ITEMS, MAX_PRICE, NONE, SKILL_NAMES, STAT_NAMES, Fighter, Item
from kq_env.rulesets.killquest.stats import derive


def skill_slots(iq: int) -> int:
    """SKILL-1."""
    return iq // 4


def enlist(entry: FighterEntry) -> tuple[Fighter, list[str]]:
    """The fighter, and whatever of its gear there was no room for."""
    fighter = Fighter()
    fighter.status, fighter.price = ALIVE, min(prices.fighter_price(entry), MAX_PRICE)
    fighter.strength, fighter.dex, fighter.con, fighter.siz, fighter.iq, fighter.luck = map(entry.stat, STAT_NAMES)
    for name, levels in entry.skills.items():
        if name in SKILL_NAMES:
            fighter.skills[SKILL_NAMES.index(name)] = levels
        else:
            fighter.weapon_levels[WEAPON_SKILLS.index(name) + 1] = levels
    derive(fighter)
    left_over = _pack(fighter, [item for gear in entry.gear for item in _items_of(gear)])
    carrying.take_stock(fighter)
    return fighter, left_over


def _items_of(gear: Gear) -> list[Item]:
    """AMMO-1: each gun is loaded from the rounds bought with it, and the rest are spares."""
    kind, rounds, made = gear.kind, gear.bullets, []
    holds = gear.left or tables.KINDS[kind].holds
    amounts = {items.TOOL_KIT: gear.bonus, items.ROPE: gear.feet, items.STRING: gear.feet, items.LOADER: gear.count}
    for _ in range({items.LOADER: 1, items.ROUNDS: 0}.get(kind, gear.count)):
        item = Item()
        item.kind, item.scope, item.rig = kind, gear.scope, prices.rig_damage(gear)
        item.amount = min(rounds, holds) if items.is_gun(kind) else amounts.get(kind, holds)
        item.ammo, item.model = items.AMMO_NAMES.index(gear.ammo), tables.NAMES.index(gear.grenade or "nothing")
        rounds -= item.amount * items.is_gun(kind)
        made.append(item)
    if rounds:
        spares = Item()
        spares.kind, spares.amount = items.ROUNDS, rounds
        spares.model, spares.ammo = tables.NAMES.index(gear.gun or gear.item), items.AMMO_NAMES.index(gear.ammo)
        made.append(spares)
    return made


def _pack(fighter: Fighter, gear: list[Item]) -> list[str]:
    """Hands are filled first, then slings, then the rest in the order written, and last the spare rounds."""
    kit, left_over = fighter.kit, []
    first = next((item for item in gear if items.is_weapon(item.kind)), None)
    held = first.kind if first else items.NOTHING
    if first:
        carrying.add_item(kit, first, HAND)
    rest = [item for item in gear if item is not first]
    second = max(rest, key=lambda item: carrying.keenness(fighter, held, item.kind), default=None)
    if second and carrying.keenness(fighter, held, second.kind):
        carrying.add_item(kit, second, HAND)
        rest.remove(second)
    rest.sort(key=lambda item: (tables.KINDS[item.kind].bulk != tables.RIFLE, item.kind == items.ROUNDS))
    for item in rest:
        place = carrying.place_for(fighter, item.kind)
        if item.kind == items.ROUNDS and item.amount > carrying.room_for_rounds(fighter):
            left_over.append(
                f"{item.amount - carrying.room_for_rounds(fighter)} of the {tables.NAMES[item.model]} rounds"
            )
        elif place == NONE or kit.count == MAX_ITEMS:
            left_over.append(f"the {tables.NAMES[item.kind]}")
        else:
            carrying.add_item(kit, item, place)
    return left_over


def fighter_faults(entry: FighterEntry) -> list[str]:
    """STAT-2, STAT-3, SKILL-1, GUN-1, GEAR-3 and the limits on carrying."""
    faults = [
        f"{name.upper()} {score} is below {LOWEST_STAT}" for name, score in entry.stats.items() if score < LOWEST_STAT
    ]
    if not entry.veteran:
        faults += [
            f"{name.upper()} {score} is above a new fighter's limit of {NEW_STAT_CAP}"
            for name, score in entry.stats.items()
            if score > NEW_STAT_CAP
        ]
        levels, iq = sum(entry.skills.values()), entry.stat("iq")
        if levels > skill_slots(iq):
            faults.append(f"too many skills: {levels} levels, where IQ {iq} allows {skill_slots(iq)}")
    for gear in entry.gear:
        needs = tables.KINDS[gear.kind].strength
        if needs > entry.stat("str") and not entry.veteran:
            faults.append(f"the {gear.item} is too heavy: it needs STR {needs}, not {entry.stat('str')}")
    faults += [
        f"only one {name} can be carried"
        for kind, name in enumerate(tables.NAMES)
        if items.ONE_EACH_BITS >> kind & 1 and sum(gear.count for gear in entry.gear if gear.kind == kind) > 1
    ]
    if left_over := enlist(entry)[1]:
        faults.append(f"too much to carry: no room for {', '.join(left_over)}")
    return faults


def roster_faults(roster: Roster, funds: int | None) -> list[str]:
    """WIN-4: a team costs no more than its funds."""
    faults = [
        f"fighters[{number}] ({entry.name}): {fault}"
        for number, entry in enumerate(roster.fighters, 1)
        for fault in fighter_faults(entry)
    ]
    price, limit = (
        prices.roster_price(roster),
        min((each for each in (funds, roster.funds) if each is not None), default=None),
    )
    if limit is not None and price > limit * 100:
        faults.append(f"over budget: the team costs {prices.dollars(price)}, and the funds are ${limit}")
    return faults
