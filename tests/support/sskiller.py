"""Positions for SSKiller."""

from support.position import Position, hallway

HIT, MISS, NATURAL_3, NATURAL_18 = (1, 1, 2), (6, 6, 5), (1, 1, 1), (6, 6, 6)
DEADLY, GRAZE = (6, 6, 6), (2, 2, 3)  # for damage with no armour: three wounds, and one


def hero(name, **keys):
    """A roster entry. Skills and attributes are given among the other keys."""
    skills = {key: keys.pop(key) for key in ("swords", "bow", "lockpick", "magic") if key in keys}
    attributes = {key: keys.pop(key) for key in ("str", "dex", "pow") if key in keys}
    return {"name": name, "skills": skills, "attributes": attributes, **keys}


def dungeon(drawing, *teams, **keys):
    """Heroes sit round the table in the order given."""
    position = Position(drawing if "+" in drawing else hallway(drawing), *teams, ruleset="sskiller", **keys)
    for seat, name in enumerate(position.names):
        position[name].initiative = len(position.names) - seat
    position.refresh()
    return position


def duel(drawing, ann=None, bob=None, **keys):
    return dungeon(drawing, [hero("Ann", **ann or {})], [hero("Bob", **bob or {})], **keys)
