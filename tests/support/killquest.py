"""Positions for KILLQUEST's tests."""

from kq_env.arena.grid import square_at
from kq_env.interchange.narration import events_of
from kq_env.rulesets import get_ruleset
from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.fighting.wounds import kill
from kq_env.rulesets.killquest.state import PLACE_NAMES, STAT_NAMES
from kq_env.scenarios import scenario_from
from support.dice import loaded
from support.position import Position, hallway

RULES = get_ruleset("killquest")

CORNER = """
+---+---+---+
| 1         |
+---+---+   +
| #   # |   |
+---+---+   +
| #   # | 2 |
+---+---+---+
"""
SPOTTED = CORNER.replace("| #   # |   |", "| #   # | 1 |")  # a teammate sees round the corner
TWO_BENDS = """
+---+---+
| 1     |
+---+   +
| 2   1 |
+---+---+
"""
WALLED = """
+---+---+---+---+
| 1             |
+---+---+---+   +
| 2             |
+---+---+---+---+
"""


def row(squares):
    """One hallway with its edges drawn in: `row("| 1 D 2 |")`."""
    rail = "+---" * (len(squares) // 4) + "+"
    return f"{rail}\n{squares}\n{rail}"


def who(name, *gear, veteran=False, skills=(), **keys):
    """A roster entry. Keys other than stats are skills; `skills` takes those whose names are not identifiers."""
    stats = {key: keys.pop(key) for key in STAT_NAMES if key in keys}
    return {"name": name, "stats": stats, "skills": dict(skills) | keys, "gear": gear, "veteran": veteran}


def ann(*gear, **keys):
    """She acts before Bob, and never fumbles on 2d6."""
    return who("Ann", *gear, **{"iq": 20, "luck": 13} | keys)


def bob(*gear, **keys):
    """He has 42 HP, and so outlives most tests."""
    return who("Bob", *gear, **{"con": 40} | keys)


def gear(item, **keys):
    return {"item": item, **keys}


def roster(*entries, **keys):
    return RULES.roster_file.model_validate({"fighters": entries, **keys})


def sheet(*gear, **keys):
    return RULES.sheet(roster(who("Ann", *gear, **keys)))[0]


def faults(*gear, **keys):
    return "\n".join(RULES.faults(roster(who("Ann", *gear, **keys)), None))


class Zone(Position):
    """A drawing with no `+` is one hallway. Each team is a list of entries, or just one. There is a ceiling."""

    def __init__(self, drawing, *teams, **keys):
        drawing = drawing if "+" in drawing else hallway(drawing)
        teams = [team if isinstance(team, list) else [team] for team in teams or (ann(), bob())]
        super().__init__(drawing, *teams, **{"sky": "ceiling", "arrival": "grouped"} | keys)

    def move(self, *faces, then=None, **declared):
        """Play the move, with these dice. If a combat move is still due, everyone waits through it first."""
        return self._declare(0, faces, then, declared)

    def act(self, *faces, then=None, **declared):
        """Play the combat move, with these dice. If a move is still due, everyone stands still first."""
        return self._declare(1, faces, then, declared)

    def _declare(self, step, faces, then, declared):
        self.until(step)
        with loaded(*faces, then=then):
            return self.play(**declared)

    def slay(self, name):
        kill(self.game, self.seat(name))
        self.refresh()
        return self

    def until(self, step):
        if self.world.step != step:
            with loaded(then=1):
                self.play()
        return self

    def rounds(self, count, then=1):
        """End so many rounds, with everyone waiting."""
        for _ in range(count):
            self.act(then=then)
        return self

    def moves(self, name):
        return self.until(0).legal(name)

    def acts(self, name):
        return self.until(1).legal(name)

    def last(self, kind, *keys):
        event = self.happened(kind)[-1]
        return tuple(event[key] for key in keys) if len(keys) > 1 else event[keys[0]]

    def all(self, kind, key):
        return [event[key] for event in self.happened(kind)]

    def told(self, name):
        """The kinds of event that a fighter's team was told of in the last step."""
        return [event["kind"] for event in events_of(self.ruleset, self.game, self[name].team)]

    def actors(self, kind):
        return [self.names[seat] for seat in self.all(kind, "actor")]

    def defence(self, attack="fire_1_enemy_0", **others):
        """What Ann's attack has to beat, when every die shows 3."""
        return self.act(then=3, Ann=attack, **others).last("rolled", "defence")

    def lost(self, name):
        return self[name].max_hp - self[name].hp

    def sees(self, name, other):
        return bool(self[name].sees >> self.seat(other) & 1)

    def known(self, name, x, y):
        """A square as a fighter's team knows it."""
        return self.view(name).squares[square_at(x, y)]

    def kit(self, name):
        return [self[name].kit.items[index] for index in range(self[name].kit.count)]

    def at(self, name, place):
        """The names of the items in one place."""
        return [tables.NAMES[item.kind] for item in self.kit(name) if PLACE_NAMES[item.place] == place]

    def amounts(self, name, item):
        return [each.amount for each in self.kit(name) if tables.NAMES[each.kind] == item]

    def lying(self, x, y):
        heap = (self.game.loot[index] for index in range(self.game.loot_count))
        return sorted(tables.NAMES[loot.item.kind] for loot in heap if loot.square == square_at(x, y))

    def wound(self, name, *damages):
        for damage in damages:
            self[name].hp -= damage
            self[name].wounds += 1
        self.refresh()
        return self


def blind(*args, **keys):
    """A zone in which every die showed 1 on arrival: below IQ 12, nothing hidden has been noticed."""
    with loaded(then=1):
        return Zone(*args, **keys)


def bazaar():
    """A small zone that has every feature, and two teams that carry something of everything."""
    trades = {"climbing": 1, "acrobat": 1, "gadgeteer": 1, "first aid": 1, "trick shooting": 1, "two weapons": 1}
    loaders = {"item": "speed loader", "count": 6}
    tough = {"veteran": True, "str": 20, "con": 40, "dex": 12, "luck": 10, "iq": 12, "skills": trades}
    grenades = ("explosive grenade", "smoke grenade", "cs grenade", "flare", "explosive grenade")
    team = [
        who(
            "Gunner", gear(".45 auto", count=2, rounds=60, ammo="glaser"), loaders, "knife", "rope", "gas mask", **tough
        ),
        who("Sapper", gear("m203", grenade="flare", rounds=60), *grenades, "body armour", "miner's helmet", **tough),
        who("Tinker", "taser", "riot shield", "tape", gear("string", feet=40), "lockpicks", "first aid kit", **tough),
        who("Heavy", gear("uzi", self_destruct=True), "law", ".22 pistol", gear("flashlight", rig=5), loaders, **tough),
    ]
    once = ("safes", "bases", "dust_clouds", "traps", "pits", "slime", "tacks", "keys", "dark_areas", "fire_walls")
    features = dict.fromkeys(once, 1) | {"exits": 3, "treasures": 2, "whirlpools": 2, "illusion_walls": 1}
    table = {"funds": 100_000, "rounds": 90, "fire_round": 60, "salvage_rounds": 10, "features": features}
    scenario = scenario_from(table | {"map": {"width": 7, "height": 6, "room_side": 3, "doors": 3}}, "bazaar")
    roster = scenario.ruleset.roster_file.model_validate({"fighters": team})
    return scenario.with_rosters({0: [roster], 1: [roster]})
