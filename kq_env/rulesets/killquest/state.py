"""KILLQUEST's records: its fighter, world and game."""

from collections.abc import Sequence

import numpy as np

from kq_env.arena import state
from kq_env.arena.grid import DANGER, HAZARD, MAX_SIDE, NOWHERE, SIDE_NAMES, SQUARES
from kq_env.arena.state import (
    ALIVE,
    ALL_TEAMS,
    EVERYONE,
    MAX_FIGHTERS,
    MAX_ROUNDS,
    MAX_SYMBOLS,
    MAX_TEAMS,
    NOBODY,
    UNSEEN,
    Range,
    Told,
    seats,
)
from kq_env.native import Ints, Record, flag, many, one, span
from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.gear import items

MOVE_STEP, COMBAT_STEP = range(2)

STAT_NAMES = ("str", "dex", "con", "siz", "iq", "luck")
MAX_STAT = 40
MAX_LEVEL = 20
MAX_HP = 50
SKILL_NAMES = (
    "lock picking",
    "martial arts",
    "dodge",
    "two weapons",
    "trick shooting",
    "first aid",
    "attentiveness",
    "acrobat",
    "climbing",
    "gadgeteer",
)
LOCK_PICKING, MARTIAL_ARTS, DODGING, TWO_WEAPONS, TRICK_SHOOTING = range(5)
FIRST_AID, ATTENTIVENESS, ACROBAT, CLIMBING, GADGETEER = range(5, 10)

HAND, HOLSTER, SLING, BELT, PACK, WORN = range(6)
PLACE_NAMES = ("hand", "holster", "sling", "belt", "pack", "worn")
MAX_ITEMS = 24
NONE = -1  # no item

UPRIGHT, DODGE, FLAT, DIVE = range(4)
STANCE_NAMES = ("upright", "dodge", "flat", "dive")
WALL_HEIGHT = 10  # feet; a pit is as deep

FLOOR_NAMES = (
    "bare",
    "base",
    "whirlpool",
    "booby trap",
    "tripwire",
    "pit",
    "slime",
    "tacks",
    "dust",
    "master key",
    "safe",
    "sprung safe",
    "open safe",
    "locked exit",
    "open exit",
    "broken lock",
)
BARE, BASE, WHIRLPOOL, TRAP, TRIPWIRE, PIT, SLIME, TACKS, DUST, HIDDEN_KEY = range(10)
SAFE, SPRUNG_SAFE, OPEN_SAFE, LOCKED_EXIT, OPEN_EXIT, BROKEN_LOCK = range(10, 16)
HAZARDOUS_FLOORS = (WHIRLPOOL, TRAP, TRIPWIRE, PIT, SLIME, TACKS)

AREA = MAX_SIDE * MAX_SIDE
MAX_LOOT = 2048
MAX_GRENADES = 2 * MAX_FIGHTERS  # one each a round, and a fuse lasts two
MAX_SCARS = 6 * AREA
ALL_KINDS = (1 << len(tables.KINDS)) - 1
MAX_AMOUNT = 2000
MAX_PRICE = 2**31 - 1  # cents; only far more than can be carried costs as much


class Item(Record):
    amount: int = span(0, MAX_AMOUNT)  # rounds, uses, feet, loaders, a tool kit's bonus, or what a shield can yet stop
    rig: int = span(0, 10_000)  # self-destruct damage
    serial: int = span(0, MAX_FIGHTERS * MAX_ITEMS)  # which item of whose starting kit; 0 unless a whirlpool cares
    kind: int = span(0, items.TREASURE, names=tables.NAMES)
    place: int = span(0, WORN, names=PLACE_NAMES)
    ammo: int = span(0, items.TEFLON, names=items.AMMO_NAMES)
    model: int = span(0, items.FLARE, names=tables.NAMES)  # the gun that loose rounds fit, or the grenade in an M203
    scope: int = span(0, items.MAX_SCOPE)
    jammed: bool = flag()


class Kit(Record):
    count: int = span(0, MAX_ITEMS)
    items: Sequence[Item] = many(Item, MAX_ITEMS)


class Fighter(state.Fighter):
    """Seeing an enemy shows its stats, wounds and posture, and what it holds and wears; not its pockets or its load."""

    strength: int = span(0, MAX_STAT, public=True)
    dex: int = span(0, MAX_STAT, public=True)
    con: int = span(0, MAX_STAT, public=True)
    siz: int = span(0, MAX_STAT, public=True)
    iq: int = span(0, MAX_STAT, public=True)
    luck: int = span(0, MAX_STAT, public=True)
    hp: int = span(0, MAX_HP, public=True)
    max_hp: int = span(0, MAX_HP, public=True)
    walk: int = span(0, 5, public=True)
    run: int = span(0, 6, public=True)
    cover: int = span(-MAX_STAT, 2 * MAX_LEVEL, public=True)  # missile defence from size and the Dodge skill
    skills: Ints = span(0, MAX_LEVEL, len(SKILL_NAMES), public=True)

    moved: int = span(0, 6, public=True)  # squares, this round
    ran: bool = flag(public=True)
    stance: int = span(0, DIVE, public=True, names=STANCE_NAMES)
    height: int = span(-WALL_HEIGHT, WALL_HEIGHT, public=True)  # feet: above the floor on a wall, below it in a pit
    perch: int = span(0, 3, public=True, names=SIDE_NAMES)  # the side whose wall it is on
    slimed: int = span(0, 10, public=True)  # the round inside that it is now spending
    lost_move: bool = flag(public=True)  # its next move is void
    lost_act: bool = flag(public=True)  # this round's combat move is void
    unready: bool = flag(public=True)  # its hands were busy, and its weapons must be readied
    masked: bool = flag(public=True)

    # These follow from the kit: see `carrying.take_stock`.
    weapon: int = span(0, items.EXPLOSIVE - 1, public=True, names=tables.NAMES)  # the kind in hand
    paired: bool = flag(public=True)
    aim: int = span(0, MAX_STAT + MAX_LEVEL + items.MAX_SCOPE, public=True)  # missile attack with it
    armoured: bool = flag(public=True)
    shielded: bool = flag(public=True)
    lit: bool = flag(public=True)
    laden: bool = flag(public=True)  # with treasure
    main: int = span(NONE, MAX_ITEMS - 1)  # where in the kit that weapon is
    off: int = span(NONE, MAX_ITEMS - 1)  # the other of a pair
    reserve: int = span(NONE, MAX_ITEMS - 1)  # the next stowed weapon
    spare: int = span(0, MAX_AMOUNT)  # rounds that `main` could load
    can_reload: bool = flag()
    free_hand: bool = flag()
    carried: int = span(0, ALL_KINDS)  # a bit for each kind
    handy: int = span(0, ALL_KINDS)  # likewise, outside the pack
    unpackable: int = span(0, ALL_KINDS)  # likewise, in the pack and of no use there

    underfoot: int = span(0, ALL_KINDS)  # a bit for each kind lying in its square
    acted: bool = flag()  # this round's combat move has been played
    busy: bool = flag()  # climbing took this whole turn
    lose_next_act: bool = flag()
    warp: bool = flag()  # a whirlpool lets its next move ignore walls
    restored: bool = flag()  # a whirlpool has already made good its kit
    retreat: int = span(0, 3, names=SIDE_NAMES)  # the side by which it entered its square
    wounds: int = span(0, MAX_HP)  # not yet treated
    limp: int = span(0, 6)  # HP to heal before tacks stop slowing it
    noticed: int = span(0, EVERYONE)  # a bit for each enemy made out in the dark
    price: int = span(0, MAX_PRICE)  # cents, on entry
    weapon_levels: Ints = span(0, MAX_LEVEL, items.EXPLOSIVE + 1)  # by kind; all hand grenades are EXPLOSIVE
    kit: Kit = one(Kit)


class Grenade(Record):
    square: int = span(0, SQUARES - 1)
    due: int = span(0, MAX_ROUNDS + 1)  # it bursts as this round ends


class World(state.World):
    fighters: Sequence[Fighter] = many(Fighter, MAX_FIGHTERS)
    open_sky: bool = flag()
    plain: bool = flag()  # the scenario never has a safe or a base, so masks need not look for one
    victor: int = span(NOBODY, MAX_TEAMS - 1, default=NOBODY)  # set while the winners salvage
    exited: int = span(0, ALL_TEAMS)  # a bit for each team that has sent treasure out; a view shows only its own
    grenade_count: int = span(0, MAX_GRENADES)
    grenades: Sequence[Grenade] = many(Grenade, MAX_GRENADES)  # live ones; in a view, those that the team knows of

    def presume(self, told: Told) -> None:
        if told.fresh:
            self._presume_grenades(told)
            if "marks.hazard" not in told.keys:
                squares = self.as_array()["squares"]
                squares["marks"][np.isin(squares["floor"], HAZARDOUS_FLOORS)] |= HAZARD
        if "victor" not in told.keys and self._has_won(told):
            self.victor = self.team

    def _presume_grenades(self, told: Told) -> None:
        if "grenade_count" not in told.keys:
            self.grenade_count = sum(grenade.square != NOWHERE for grenade in self.grenades)
        for index in range(self.grenade_count):
            grenade = self.grenades[index]
            grenade.due = grenade.due or self.round
            if "marks.danger" not in told.keys:
                self.squares[grenade.square].contents |= DANGER

    def _has_won(self, told: Told) -> bool:
        enemies = [seat for seat in range(seats(self)) if self.fighters[seat].team != self.team]
        left = [seat for seat in enemies if self.fighters[seat].status in (ALIVE, UNSEEN)]
        if told.whole and self.team == 0 and self.round > 1 and self.fire_round == 0:
            # Protocol 1 lets a whole view leave out a zero, which here is red, who may not have found every body.
            left = [seat for seat in left if self.last_seen[seat] == self.round]
        return not left and not self.grenade_count


class Loot(Record):
    item: Item = one(Item)
    square: int = span(0, SQUARES - 1)
    owner: int = span(NOBODY, MAX_FIGHTERS - 1)  # who dropped it


class Cloud(Record):
    square: int = span(0, SQUARES - 1)
    until: int = span(0, MAX_ROUNDS + 6)  # the last round that it lasts
    gas_from: int = span(0, MAX_ROUNDS + 6)
    gas_until: int = span(0, MAX_ROUNDS + 6)


class Illusion(Record):
    square: int = span(0, SQUARES - 1)
    side: int = span(0, 3)
    tested: int = span(0, EVERYONE)  # a bit for each fighter who has had its one roll


class Scar(Record):
    """Damage that a wall, door, lock or safe has taken so far."""

    key: int = span(0, 8 * SQUARES)
    damage: int = span(0, 32767)


class Game(state.Game):
    elastic = (*state.Game.elastic, "loot", "clouds", "secrets", "pools", "illusions", "scars", "starting_kits")

    world: World = one(World)
    views: Sequence[World] = many(World, MAX_TEAMS)
    salvage_rounds: int = span(0, MAX_ROUNDS)
    cash: Ints = span(0, 2**31 - 1, MAX_TEAMS)  # dollars from treasure
    goals: Ints = span(0, SQUARES - 1, MAX_FIGHTERS)  # the square that each fighter is aiming at: see `aiming.goal_of`
    throwers: Ints = span(0, MAX_FIGHTERS, MAX_GRENADES)  # of the live grenades: a seat plus one, or 0 if unknown
    treasures_lost: int = span(0, 2 * AREA)  # carried out or wrecked, and not yet replaced
    gloomy: bool = flag()  # some square started dark
    loot_count: int = span(0, MAX_LOOT)
    secret_count: int = span(0, AREA)
    pool_count: int = span(0, AREA)
    cloud_count: int = span(0, AREA)
    illusion_count: int = span(0, MAX_SYMBOLS)
    scar_count: int = span(0, MAX_SCARS)
    secrets: Ints = span(0, SQUARES - 1, AREA)  # squares whose floor needs a Perception roll
    pools: Ints = span(0, SQUARES - 1, AREA)
    loot: Sequence[Loot] = many(Loot, MAX_LOOT)
    clouds: Sequence[Cloud] = many(Cloud, AREA)
    illusions: Sequence[Illusion] = many(Illusion, MAX_SYMBOLS)
    scars: Sequence[Scar] = many(Scar, MAX_SCARS)
    starting_kits: Sequence[Kit] = many(Kit, MAX_FIGHTERS)  # kept only if there are whirlpools


# Where things are a matter of chance unless the scenario says otherwise.
BY_CHANCE, ALWAYS, NEVER = range(3)
FEATURE_KINDS = 14


class Setup(state.Setup):
    open_sky: int = span(0, NEVER)
    grouped: Ints = span(0, NEVER, MAX_TEAMS)
    bribes: Ints = span(-2, 2, MAX_TEAMS)  # added to the team's arrival die
    salvage_rounds: int = span(0, MAX_ROUNDS)
    starting_hp: Ints = span(0, MAX_HP, MAX_TEAMS)  # the most that any of a team has on arrival
    features: Sequence[Range] = many(Range, FEATURE_KINDS)  # how many of each of `furnishing.FEATURES` to scatter

    def room(self) -> dict[str, int]:
        """Loot has room for twice what everyone could carry, as heaps can be split. A square has five parts to scar."""
        fighters, area = self.first[self.teams], self.area()
        placed = self.symbol_count + sum(each.high for each in self.features)
        return super().room() | dict.fromkeys(("clouds", "secrets", "pools"), area) | {
            "events": 64 * (fighters + 2),
            "loot": 2 * MAX_ITEMS * fighters + placed,
            "illusions": placed,
            "scars": 5 * area,
            "starting_kits": fighters,
        }  # fmt: skip
