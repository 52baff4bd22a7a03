"""Work done instead of fighting. MOVE-5: all but using the key needs the whole round."""

from kq_env.arena.board import blocked
from kq_env.arena.dice import die
from kq_env.arena.events import tell, tell_of
from kq_env.arena.grid import beside
from kq_env.arena.knowledge import reveal
from kq_env.arena.state import ALIVE
from kq_env.native import rule
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.fighting.wounds import heal
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import amount_of, carries, find, use_up
from kq_env.rulesets.killquest.state import (
    BARE,
    FIRST_AID,
    GADGETEER,
    LOCK_PICKING,
    SAFE,
    SPRUNG_SAFE,
    TRAP,
    TRIPWIRE,
    WALL_HEIGHT,
    Fighter,
    Game,
    World,
)
from kq_env.rulesets.killquest.stats import attempt
from kq_env.rulesets.killquest.zone import objects
from kq_env.rulesets.killquest.zone.climbing import set_height
from kq_env.rulesets.killquest.zone.hazards import spring_trap
from kq_env.rulesets.killquest.zone.perception import clear_floor, hide, set_floor

PICK_NEED, CRACK_NEED, GADGET_NEED = 15, 20, 20
TRIPWIRE_FEET = 10


@rule
def _defeats_lock(game: Game, me: int) -> bool:
    """MAP-13: the key never fails. GEAR-5, SKILL-3: picks need DEX against 15, and both hands."""
    fighter = game.world.fighters[me]
    if carries(fighter, items.KEY):
        return True
    fighter.unready = True
    return attempt(game, me, events.PICK, fighter.dex + fighter.skills[LOCK_PICKING], PICK_NEED)


@rule
def unlock_door(game: Game, me: int, side: int) -> None:
    """MAP-5."""
    square = game.world.fighters[me].square
    if objects.is_locked(game.world, square, side) and _defeats_lock(game, me):
        tell(game, events.UNLOCKED, me, events.A_DOOR, 0, 0, 0)
        objects.open_way(game, square, side)


@rule
def try_safe(game: Game, me: int, by_wits: bool) -> None:
    """MAP-15: IQ against 20, or the picks or key. The first failure sets off its booby trap."""
    fighter = game.world.fighters[me]
    floor = game.world.squares[fighter.square].floor
    if not objects.is_shut_safe(floor):
        return
    fighter.unready = fighter.unready or by_wits
    if attempt(game, me, events.CRACK, fighter.iq, CRACK_NEED) if by_wits else _defeats_lock(game, me):
        tell(game, events.UNLOCKED, me, events.A_SAFE, 0, 0, 0)
        objects.open_safe(game, fighter.square, True)
    elif floor == SAFE:
        set_floor(game, fighter.square, SPRUNG_SAFE)
        spring_trap(game, me)


@rule
def can_treat(medic: Fighter, patient: Fighter) -> bool:
    skilled = medic.skills[FIRST_AID] > 0 and patient.wounds > 0
    near = patient.status == ALIVE and patient.square == medic.square
    return near and patient.hp < patient.max_hp and (skilled or carries(medic, items.FIRST_AID_KIT))


@rule
def treat(game: Game, me: int, other: int) -> None:
    """GEAR-7: a kit heals d4, and loses as many uses. SKILL-10: skill adds 1 to each wound, or 2 with a kit."""
    medic, patient = game.world.fighters[me], game.world.fighters[other]
    if not can_treat(medic, patient):
        return
    medic.unready = True
    healed = skill = 0
    if medic.skills[FIRST_AID] > 0 and patient.wounds > 0:
        patient.wounds -= 1
        skill = 2 if carries(medic, items.FIRST_AID_KIT) else 1
    if carries(medic, items.FIRST_AID_KIT):
        healed = heal(patient, min(die(game.dice, 4), amount_of(medic, items.FIRST_AID_KIT)))
        use_up(medic, find(medic.kit, items.FIRST_AID_KIT), healed)
    tell_of(game, events.HEALED, me, other, healed + heal(patient, skill), 0, 0, 0)


@rule
def _tinkers(game: Game, me: int, feat: int) -> bool:
    """SKILL-16, GEAR-10: IQ, skill and tool kit against 20."""
    fighter = game.world.fighters[me]
    fighter.unready = True
    score = fighter.iq + fighter.skills[GADGETEER] + amount_of(fighter, items.TOOL_KIT)
    return attempt(game, me, feat, score, GADGET_NEED)


@rule
def has_trap_parts(fighter: Fighter) -> bool:
    """GEAR-12, GEAR-13."""
    return carries(fighter, items.TAPE) and amount_of(fighter, items.STRING) >= TRIPWIRE_FEET


@rule
def build_trap(game: Game, me: int) -> None:
    """SKILL-16: the string is spent even on a failure. The tape never runs out."""
    fighter = game.world.fighters[me]
    use_up(fighter, find(fighter.kit, items.STRING), TRIPWIRE_FEET)
    if _tinkers(game, me, events.BUILD) and game.world.squares[fighter.square].floor == BARE:
        hide(game, fighter.square, TRIPWIRE)
        reveal(game, fighter.team, fighter.square)


@rule
def is_trap(floor: int) -> bool:
    return floor == TRAP or floor == TRIPWIRE


@rule
def disarm_trap(game: Game, me: int) -> None:
    """SKILL-16: a failure sets it off."""
    square = game.world.fighters[me].square
    if is_trap(game.world.squares[square].floor):
        clear_floor(game, square)
        if not _tinkers(game, me, events.DISARM):
            spring_trap(game, me)


@rule
def can_haul(world: World, hauler: Fighter, ally: Fighter) -> bool:
    """GEAR-11: from a wall top, an ally below; from the floor, one in a pit in this square or the next."""
    if ally.status != ALIVE or amount_of(hauler, items.ROPE) < WALL_HEIGHT:
        return False
    if hauler.height == WALL_HEIGHT:
        return ally.square == hauler.square and ally.height < WALL_HEIGHT
    near = ally.square == hauler.square
    for side in range(4):
        near = near or (beside(hauler.square, side) == ally.square and not blocked(world, hauler.square, side))
    return near and hauler.height == 0 and ally.height < 0


@rule
def haul(game: Game, me: int, other: int) -> None:
    """GEAR-11: no roll is needed."""
    hauler, ally = game.world.fighters[me], game.world.fighters[other]
    if can_haul(game.world, hauler, ally):
        hauler.unready = True
        ally.perch, ally.slimed = hauler.perch, 0
        set_height(game, other, hauler.height)
