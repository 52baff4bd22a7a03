"""A round: what may be declared, and how the declarations are played."""

from kq_env.arena.actions import allow, allow_each, foes_in_sight, offer_moves
from kq_env.arena.arrival import arrive_all
from kq_env.arena.board import inner_doors
from kq_env.arena.events import tell
from kq_env.arena.state import ALIVE, has_bit, seats
from kq_env.arena.turns import open_door, turn_order
from kq_env.native import lowest_bit, rule
from kq_env.rulesets.quest.actions import (
    BLOCK,
    DEED,
    DEFENCE,
    DRINK,
    DRINK_AT,
    GO,
    GRAPPLE,
    JUMP,
    OPEN_DOOR,
    STAND,
    STAND_AT,
    TARGETS,
    UNLATCH,
)
from kq_env.rulesets.quest.attacks import attack, can_aim
from kq_env.rulesets.quest.defences import defence_against, parries_each_round
from kq_env.rulesets.quest.events import OPENED, WASTED
from kq_env.rulesets.quest.feats import go, is_beside_wall, roll_initiative, wall_jump, wrestle
from kq_env.rulesets.quest.reach import assailants, in_reach
from kq_env.rulesets.quest.state import Dungeon, Melee, MeleeSetup
from kq_env.rulesets.quest.tables import ABSORB, EVADE, PARRY, WALK
from kq_env.rulesets.quest.wounds import drink, healing, is_down

_HALF = 20  # `allow_each` takes a block's bits in two parts


@rule
def begin(game: Melee, setup: MeleeSetup) -> None:
    """QST-H1: initiative is rolled once."""
    world = game.world
    arrive_all(game, setup)
    world.decapitate_anyone = setup.decapitate_anyone
    for team in range(world.teams):
        game.views[team].decapitate_anyone = setup.decapitate_anyone
    for seat in range(seats(world)):
        roll_initiative(game, world.fighters[seat])


@rule
def _can_do(world: Dungeon, me: int, deed: int, other: int) -> bool:
    """Whether a deed can be done to an enemy in reach. QST-5: Wall Jump needs a wall."""
    return is_beside_wall(world, me) if deed == JUMP else deed == GRAPPLE or can_aim(world, other, deed)


@rule
def _open_deeds(view: Dungeon, me: int) -> int:
    """A bit for each action of a defence's block that a fighter could take."""
    deeds = (healing(view.fighters[me]) > 0) << DRINK_AT
    for slot in range(min(foes_in_sight(view, me), TARGETS)):
        other = view.choices[me].foes[slot]
        if not in_reach(view, me, other):
            break
        for deed in range(DRINK):
            deeds |= _can_do(view, me, deed, other) << deed * TARGETS + slot
    return deeds


@rule
def _open_defences(view: Dungeon, me: int) -> int:
    """A bit for Evade, and for each other defence that would apply to someone able to attack."""
    defences, enemies = 1 << EVADE, assailants(view, me)
    while enemies:
        attacker = view.fighters[lowest_bit(enemies)]
        enemies &= enemies - 1
        for defence in range(PARRY, ABSORB + 1):
            defences |= 1 << defence_against(view.fighters[me], attacker, defence)
    return defences


@rule
def offer(view: Dungeon, me: int) -> None:
    """QST-H1: move or act. QST-H5: with a defence. QST-H3: in a lost round, only Evade or Absorb."""
    choices, defences = view.choices[me], _open_defences(view, me)
    if is_down(view.fighters[me]):
        if has_bit(defences, ABSORB):
            allow(choices, BLOCK[ABSORB] + STAND_AT)
        return
    offer_moves(view, me, WALK)
    allow_each(choices, OPEN_DOOR, inner_doors(view, view.fighters[me].square))
    deeds = _open_deeds(view, me)
    for defence in range(ABSORB + 1):
        if has_bit(defences, defence):
            block = deeds | (defence != EVADE) << STAND_AT
            allow_each(choices, BLOCK[defence], block & (1 << _HALF) - 1)
            allow_each(choices, BLOCK[defence] + _HALF, block >> _HALF)


@rule
def resolve(game: Melee) -> None:
    """QST-7, QST-H5: every defence is up before the first turn, and lasts the round."""
    world = game.world
    turns = turn_order(game)
    for turn in range(turns):
        me = game.order[turn]
        warrior = world.fighters[me]
        warrior.defence, warrior.parries = DEFENCE[warrior.action], parries_each_round(warrior)
        warrior.diving = DEED[warrior.action] == GO and assailants(world, me) != 0
    for turn in range(turns):
        if world.fighters[game.order[turn]].status == ALIVE:
            _take_turn(game, game.order[turn])


@rule
def _take_turn(game: Melee, me: int) -> None:
    """QST-H1: a deed that is no longer possible wastes the turn. QST-H11: a door takes a turn."""
    world = game.world
    warrior = world.fighters[me]
    deed, other = DEED[warrior.action], warrior.target
    if deed == STAND:
        return
    if deed == GO:
        go(game, me)
    elif deed == UNLATCH:
        open_door(game, me, warrior.action - OPEN_DOOR, OPENED)
    elif not (warrior.potion if deed == DRINK else in_reach(world, me, other) and _can_do(world, me, deed, other)):
        tell(game, WASTED, me, 0, 0, 0, 0)
    elif deed == DRINK:
        drink(game, me)
    elif deed == JUMP:
        wall_jump(game, me, other)
    elif deed == GRAPPLE:
        wrestle(game, me, other)
    else:
        attack(game, me, other, deed, 0)


@rule
def close_round(game: Melee) -> None:
    """QST-H3: the next round becomes this one."""
    for seat in range(seats(game.world)):
        warrior = game.world.fighters[seat]
        warrior.stunned >>= 1
        warrior.prone >>= 1
