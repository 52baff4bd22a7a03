"""What everything costs, in exact cents (CORE-4)."""

from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.roster import BASE_STAT, NEW_STAT_CAP, FighterEntry, Gear, Roster
from kq_env.rulesets.killquest.state import STAT_NAMES

STAT_PRICES = dict(zip(STAT_NAMES, (3000, 4000, 2000, 1000, 4000, 3000), strict=True))  # STAT-1
STRENGTH_SKILLS = ("martial arts", "climbing", *tables.NAMES[items.TASER : items.EXPLOSIVE])
IQ_SKILLS = ("first aid", "attentiveness", "gadgeteer")
PISTOL_ROUND, RIFLE_ROUND = 10, 50  # AMMO-1
AMMO_SURCHARGES = dict(zip(items.AMMO_NAMES, (0, 10, 50, 100), strict=True))  # AMMO-2, AMMO-3, AMMO-4: percent
SCOPE_PRICE = 10000  # GEAR-4: for each +1
RIG_DAMAGE_FACTOR = 5


def dollars(cents: int) -> str:
    return f"${cents // 100}" if cents % 100 == 0 else f"${cents / 100:.2f}"


def stat_price(name: str, score: int) -> int:
    """STAT-1, STAT-2: a flat price for each point above 9, and double above 20. STAT-3: nothing back below 9.

    WIN-9: a veteran's gains are bought at these prices too.
    """
    return STAT_PRICES[name] * (max(0, score - BASE_STAT) + max(0, score - NEW_STAT_CAP))


def skill_price(name: str) -> int:
    """SKILL-2: a level costs as much as a point of the skill's stat."""
    return STAT_PRICES["str" if name in STRENGTH_SKILLS else "iq" if name in IQ_SKILLS else "dex"]


def round_price(gun: str, ammo: str) -> int:
    plain = RIFLE_ROUND if tables.KINDS[tables.NAMES.index(gun)].bulk == tables.RIFLE else PISTOL_ROUND
    return plain * (100 + AMMO_SURCHARGES[ammo]) // 100


def gear_price(gear: Gear, siz: int) -> int:
    """GEAR-2: armour costs more for the large. GEAR-14, GEAR-15: a rig adds half to a weapon, or what was spent."""
    kind = gear.kind
    units = {items.ARMOUR: max(1, siz - 12), items.TOOL_KIT: gear.bonus, items.ROPE: gear.feet, items.STRING: gear.feet}
    each = tables.KINDS[kind].price * units.get(kind, 1)
    each += each // 2 * gear.self_destruct + gear.rig * 100 + gear.scope * SCOPE_PRICE
    if gear.grenade:
        each += tables.KINDS[tables.NAMES.index(gear.grenade)].price
    return gear.count * each + (gear.bullets * round_price(gear.gun or gear.item, gear.ammo) if gear.bullets else 0)


def rig_damage(gear: Gear) -> int:
    """GEAR-14: five times the most that the weapon's own dice can do. GEAR-15: a point for each dollar."""
    if not gear.self_destruct:
        return gear.rig
    kind = tables.KINDS[gear.kind]
    multiplier = max(1, kind.times_dice * kind.times_sides + kind.times_plus)
    return RIG_DAMAGE_FACTOR * (kind.dice * kind.sides + kind.plus) * multiplier


def fighter_price(entry: FighterEntry) -> int:
    """WIN-5."""
    stats = sum(stat_price(name, score) for name, score in entry.stats.items())
    skills = sum(skill_price(name) * levels for name, levels in entry.skills.items())
    return stats + skills + sum(gear_price(gear, entry.stat("siz")) for gear in entry.gear)


def roster_price(roster: Roster) -> int:
    return sum(map(fighter_price, roster.fighters))
