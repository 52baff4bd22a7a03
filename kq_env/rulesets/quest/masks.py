"""The action mask: what a fighter may declare, judged by its team's knowledge alone."""

from kq_env.arena.actions import allow, allow_each, foes_in_sight, offer_moves
from kq_env.arena.board import inner_doors
from kq_env.arena.state import has_bit
from kq_env.native import lowest_bit, rule
from kq_env.rulesets.quest.actions import (
    BLOCK,
    DRINK,
    DRINK_AT,
    GRAPPLE,
    JUMP,
    OPEN_DOOR,
    STAND_AT,
    TARGETS,
)
from kq_env.rulesets.quest.attacks import can_aim
from kq_env.rulesets.quest.defences import defence_against
from kq_env.rulesets.quest.feats import is_beside_wall
from kq_env.rulesets.quest.reach import assailants, in_reach
from kq_env.rulesets.quest.state import World
from kq_env.rulesets.quest.tables import ABSORB, EVADE, PARRY, WALK
from kq_env.rulesets.quest.wounds import healing, is_down

_HALF = 20  # `allow_each` takes a block's bits in two parts


@rule
def can_do(world: World, me: int, deed: int, other: int) -> bool:
    """Whether a deed can be done to an enemy in reach. QST-5: Wall Jump needs a wall."""
    return is_beside_wall(world, me) if deed == JUMP else deed == GRAPPLE or can_aim(world, other, deed)


@rule
def _open_deeds(view: World, me: int) -> int:
    """A bit for each action of a defence's block that a fighter could take."""
    deeds = (healing(view.fighters[me]) > 0) << DRINK_AT
    for slot in range(min(foes_in_sight(view, me), TARGETS)):
        other = view.choices[me].foes[slot]
        if not in_reach(view, me, other):
            break
        for deed in range(DRINK):
            deeds |= can_do(view, me, deed, other) << deed * TARGETS + slot
    return deeds


@rule
def _open_defences(view: World, me: int) -> int:
    """A bit for Evade, and for each other defence that would apply to someone able to attack."""
    defences, enemies = 1 << EVADE, assailants(view, me)
    while enemies:
        attacker = view.fighters[lowest_bit(enemies)]
        enemies &= enemies - 1
        for defence in range(PARRY, ABSORB + 1):
            defences |= 1 << defence_against(view.fighters[me], attacker, defence)
    return defences


@rule
def offer(view: World, me: int) -> None:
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
