"""The action mask: what a fighter may declare, judged by its team's knowledge alone."""

from kq_env.arena.actions import allow, allow_each, allow_if, allow_moves, foes_in_sight, offer_moves
from kq_env.arena.board import is_opaque, marked
from kq_env.arena.grid import ALL_SIDES, INSIDE, NOWHERE, beside, distance
from kq_env.arena.paths import Flood, flood_from, move_square, plan_routes
from kq_env.arena.sight import clear_line
from kq_env.arena.state import FOES, MOVES, NOBODY, Choices, has_bit
from kq_env.native import fill, rule, scratch
from kq_env.rulesets.killquest import actions, jobs, state
from kq_env.rulesets.killquest.fighting import aiming, grenades
from kq_env.rulesets.killquest.fighting.defence import is_sheltered
from kq_env.rulesets.killquest.fighting.wounds import is_helpless
from kq_env.rulesets.killquest.gear import handling, items
from kq_env.rulesets.killquest.gear.carrying import can_fire, carries, room_for_rounds
from kq_env.rulesets.killquest.state import NONE, WALL_HEIGHT, Fighter, World
from kq_env.rulesets.killquest.tables import ITEMS
from kq_env.rulesets.killquest.victory import can_exit
from kq_env.rulesets.killquest.zone import climbing, objects
from kq_env.rulesets.killquest.zone.demolition import would_shoot

OUT = 4  # of a pit, after the four sides
_THROW_BACK_BLOCK, _LAUNCH_BLOCK = (
    1 << (verb - actions.THROW_AT) // actions.SQUARES_IN_BLOCK for verb in (actions.THROW_BACK_AT, actions.LAUNCH_AT)
)


@rule
def offer(view: World, me: int) -> None:
    """RND-1: a round is a move, and then a combat move."""
    fighter = view.fighters[me]
    view.choices[me].unrated = actions.UNRATED
    if view.step == state.MOVE_STEP:
        if not fighter.lost_move:
            _offer_movement(view, me)
    elif not (is_helpless(fighter) or fighter.busy or fighter.height % WALL_HEIGHT):
        if view.choices[me].foe_count:
            _offer_attacks(view, me)
        if fighter.handy & items.GRENADE_BITS or view.grenade_count or items.M203 <= fighter.weapon <= items.LAW:
            _offer_explosives(view, me)
        _offer_defences(view, me)
        _offer_handling(view, me)
        _offer_demolition(view, me)
        _offer_distant_demolition(view, me)
        _offer_jobs(view, me)
    allow_if(view.choices[me], actions.TELEPORT_OUT, view.victor != NOBODY and view.step == state.COMBAT_STEP)


@rule
def open_sides(view: World, square: int) -> int:
    return ~(view.squares[square].edges & ALL_SIDES) & ALL_SIDES


@rule
def _allow_kinds(choices: Choices, verb: int, kinds: int) -> None:
    """In a block with an action for each kind of item but NOTHING."""
    allow_each(choices, verb, kinds >> 1 & 0xFFFFF)
    allow_each(choices, verb + 20, kinds >> 21)


@rule
def _offer_movement(view: World, me: int) -> None:
    fighter, choices = view.fighters[me], view.choices[me]
    if fighter.warp:
        fill(choices.routes, 0, MOVES + 1, 0)  # it takes no route, and bots must not read the last step's
        for move in range(1, MOVES):
            if marked(view, move_square(fighter.square, move), INSIDE):
                allow(choices, move)
    elif fighter.slimed:
        offer_moves(view, me, 1)
    elif fighter.height:
        _offer_moves_off_the_floor(view, me)
    else:
        _offer_moves_on_foot(view, me)


@rule
def _offer_moves_on_foot(view: World, me: int) -> None:
    """MOVE-1: a walk of any length up to the rate. MOVE-2: a run of exactly the rate, or straight ahead."""
    fighter, choices = view.fighters[me], view.choices[me]
    plan_routes(view, choices, fighter.square, fighter.run)
    allow_moves(choices, 0, fighter.walk)
    allow_moves(choices, fighter.run, fighter.run)
    allow_each(choices, actions.RUN_STRAIGHT, open_sides(view, fighter.square))
    for slot in range(foes_in_sight(view, me)):
        allow_if(choices, actions.CHARGE + slot, view.fighters[choices.foes[slot]].square != fighter.square)
    allow_if(choices, actions.DROP, fighter.laden | (fighter.main != NONE))
    _allow_kinds(choices, actions.DROP_ITEM, fighter.carried)
    if view.open_sky and fighter.skills[state.CLIMBING] and not fighter.laden:
        for side in range(4):
            if climbing.is_inner_wall(view, fighter.square, side):
                allow(choices, actions.CLIMB_5 + side)
                allow(choices, actions.CLIMB_10 + side)


@rule
def _offer_moves_off_the_floor(view: World, me: int) -> None:
    """SKILL-15: climbing needs both hands, so treasure must be dropped. MAP-14: anyone may climb out of a pit."""
    fighter, choices = view.fighters[me], view.choices[me]
    if fighter.laden:
        allow(choices, actions.DROP)
    elif fighter.height < 0:
        allow(choices, actions.CLIMB_5 + OUT)
        allow_if(choices, actions.CLIMB_10 + OUT, (fighter.height == -WALL_HEIGHT))
    elif fighter.height < WALL_HEIGHT:
        allow(choices, actions.CLIMB_5 + fighter.perch)
        allow(choices, actions.CLIMB_DOWN)
    else:
        allow(choices, actions.CLIMB_DOWN)
        allow(choices, actions.CLIMB_OVER)
        if fighter.skills[state.ACROBAT]:
            climbing.offer_ledge_moves(view, me)


@rule
def rounds_at_hand(fighter: Fighter) -> int:
    """ACT-10: the rounds that an attack could fire. One with an empty gun joins a speed-loader reload to it."""
    gun, kind = fighter.kit.items[max(0, fighter.main)], ITEMS[fighter.weapon]
    works = items.is_gun(fighter.weapon) & (not gun.jammed) & (fighter.strength >= kind.strength)
    reloaded = min(fighter.spare, kind.holds) * handling.can_speed_load(fighter)
    return works * (reloaded if gun.amount == 0 else gun.amount)


@rule
def _offer_attacks(view: World, me: int) -> None:
    """RND-3: only an enemy in sight can be attacked. STAT-6: with a gun, no farther than its range."""
    fighter, choices = view.fighters[me], view.choices[me]
    gun, rounds = ITEMS[fighter.weapon], rounds_at_hand(fighter)
    sheltered = is_sheltered(view, fighter.square)
    in_range = in_reach = after_switching = 0
    for slot in range(foes_in_sight(view, me)):
        square = view.fighters[choices.foes[slot]].square
        squares, exposed = distance(fighter.square, square), not (sheltered or is_sheltered(view, square))
        in_range |= (exposed and squares <= gun.range) << slot
        in_reach |= (squares == 0) << slot
        if fighter.reserve != NONE:
            other = fighter.kit.items[fighter.reserve]
            shoots = items.is_gun(other.kind) and exposed and can_fire(fighter, other)
            after_switching |= ((shoots or items.is_melee(other.kind)) and squares <= ITEMS[other.kind].range) << slot
    if rounds and in_range:
        for shots in range(min(rounds, gun.shots)):
            allow_each(choices, actions.FIRE + shots * FOES, in_range)
        allow_each(choices, actions.AIM, in_range * (gun.shots > 0))
        allow_each(choices, actions.BURST, in_range * gun.bursts)
    if in_reach:
        allow_each(choices, actions.STRIKE, in_reach)
        allow_each(choices, actions.AIMED_STRIKE, in_reach)
        allow_each(choices, actions.PUNCH, in_reach * items.is_melee(fighter.weapon))
    allow_each(choices, actions.SWITCH_AND_ATTACK, after_switching)
    if fighter.skills[state.TRICK_SHOOTING] and rounds and gun.shots and not sheltered and view.visible & ~fighter.sees:
        _offer_trick_shots(view, me)


@rule
def _offer_trick_shots(view: World, me: int) -> None:
    """SKILL-8: at an enemy whom only a teammate perceives, within range by an open path."""
    fighter, choices, flood = view.fighters[me], view.choices[me], scratch(Flood)
    reach = ITEMS[fighter.weapon].range
    flood_from(view, flood, fighter.square, reach)
    for slot in range(foes_in_sight(view, me), choices.foe_count):
        square = view.fighters[choices.foes[slot]].square
        if (
            has_bit(view.visible, choices.foes[slot])
            and flood.steps[square] <= reach
            and not is_sheltered(view, square)
        ):
            allow(choices, actions.TRICK_SHOT + slot)


@rule
def _marks_within(view: World, me: int, reach: int, must_see: bool) -> int:
    """A bit for each enemy slot and each direction that something can be sent to."""
    origin, choices, flood = view.fighters[me].square, view.choices[me], scratch(Flood)
    marks = open_sides(view, origin) << FOES
    for side in range(4 if must_see else 0):
        marks &= ~(is_opaque(view, origin, side) << FOES + side)
    flooded = False
    for slot in range(choices.foe_count):
        square = view.fighters[choices.foes[slot]].square
        if distance(origin, square) > reach or is_sheltered(view, square):
            continue
        if clear_line(view, origin, square) or (view.open_sky and not must_see):
            marks |= 1 << slot
        elif not must_see:
            if not flooded:
                flood_from(view, flood, origin, reach)
                flooded = True
            marks |= (flood.steps[square] <= reach) << slot
    return marks


@rule
def _offer_explosives(view: World, me: int) -> None:
    """GREN-1: a throw needs a free hand, and a grenade outside the pack."""
    fighter, choices = view.fighters[me], view.choices[me]
    live = grenades.live_at(view, fighter.square) != NONE
    allow_if(choices, actions.SMOTHER, live)
    if is_sheltered(view, fighter.square):
        return
    if fighter.free_hand and (live or fighter.handy & items.GRENADE_BITS):
        marks = _marks_within(view, me, grenades.throwing_range(fighter), False)
        allow_each(choices, actions.THROW_BACK, marks * live)
        for grenade in range(4):
            if has_bit(fighter.handy, items.EXPLOSIVE + grenade):
                allow_each(choices, actions.THROW + grenade * actions.MARKS, marks | 1 << FOES + actions.HERE)
        blocks = (fighter.handy & items.GRENADE_BITS) >> items.EXPLOSIVE | _THROW_BACK_BLOCK * live
        aiming.offer_squares(view, me, blocks, grenades.throwing_range(fighter), False)
    if grenades.launching_range(fighter):
        allow_each(choices, actions.LAUNCH, _marks_within(view, me, grenades.launching_range(fighter), True))
        aiming.offer_squares(view, me, _LAUNCH_BLOCK, grenades.launching_range(fighter), True)


@rule
def _offer_defences(view: World, me: int) -> None:
    fighter, choices = view.fighters[me], view.choices[me]
    allow(choices, actions.DODGE)
    allow(choices, actions.GO_FLAT)
    allow_each(choices, actions.DIVE, open_sides(view, fighter.square) * (fighter.height == 0))
    if handling.can_speed_load(fighter):
        allow(choices, actions.RELOAD)
        allow(choices, actions.RELOAD_AND_DODGE)
        allow(choices, actions.RELOAD_AND_GO_FLAT)


@rule
def has_whole_round(fighter: Fighter) -> bool:
    """MOVE-5."""
    return fighter.moved == 0 and not fighter.ran


@rule
def _offer_handling(view: World, me: int) -> None:
    fighter, choices = view.fighters[me], view.choices[me]
    still = has_whole_round(fighter)
    allow_if(choices, actions.RELOAD, still & fighter.can_reload)
    allow_if(choices, actions.SWITCH, still & (fighter.reserve != NONE))
    if fighter.reserve != NONE:
        allow_each(choices, actions.DRAW, handling.stowed_weapons(fighter) >> 1)
    allow_if(choices, actions.READY, still & fighter.unready & (fighter.main != NONE))
    allow_if(choices, actions.CLEAR_JAM, handling.is_jammed(fighter))
    allow_if(choices, actions.TOGGLE_MASK, carries(fighter, items.GAS_MASK))
    if fighter.weapon == items.M203 and still and fighter.carried & items.GRENADE_BITS:
        allow_if(choices, actions.RELOAD_LAUNCHER, fighter.kit.items[fighter.main].model == items.NOTHING)
    kinds = fighter.underfoot | (view.squares[fighter.square].floor == state.HIDDEN_KEY) << items.KEY
    if kinds | fighter.unpackable:
        _allow_kinds(choices, actions.TAKE, _takeable(fighter, kinds) | fighter.unpackable & ~kinds)


@rule
def _takeable(fighter: Fighter, kinds: int) -> int:
    """CARRY-7: treasure needs STR 10. GEAR-3: one shield each, and one of anything worn."""
    if kinds == 0 or fighter.height > 0 or not handling.has_room_to_take(fighter):
        return 0
    refused = fighter.carried & items.ONE_EACH_BITS
    refused |= (fighter.strength < ITEMS[items.TREASURE].strength) << items.TREASURE
    refused |= (room_for_rounds(fighter) <= 0) << items.ROUNDS
    return kinds & ~refused


@rule
def _offer_demolition(view: World, me: int) -> None:
    """ACT-10: an object that is attacked, or unlocked, is in the fighter's square or borders it."""
    fighter, choices = view.fighters[me], view.choices[me]
    square = fighter.square
    walls, locks = objects.breakable_sides(view, square), objects.locked_sides(view, square)
    floors = objects.is_target(view.squares[square].floor) << actions.HERE
    for side in range(4):
        floors |= objects.is_target(view.squares[beside(square, side)].floor) << side
    allow_each(choices, actions.ATTACK_WALL, walls)
    allow_each(choices, actions.ATTACK_LOCK, locks)
    allow_each(choices, actions.ATTACK_FLOOR, floors & (open_sides(view, square) | 1 << actions.HERE))
    safe = objects.is_shut_safe(view.squares[square].floor)
    if locks or safe:
        can_unlock = carries(fighter, items.KEY) or (carries(fighter, items.LOCKPICKS) and has_whole_round(fighter))
        allow_each(choices, actions.UNLOCK, locks * can_unlock)
        allow_if(choices, actions.UNLOCK_SAFE, safe and can_unlock)
        allow_if(choices, actions.CRACK_SAFE, safe and has_whole_round(fighter))
        allow(
            choices, actions.SHOOT_SAFE_ONCE * (safe and would_shoot(view, fighter) and ITEMS[fighter.weapon].shots > 0)
        )


@rule
def _offer_distant_demolition(view: World, me: int) -> None:
    """MAP-20."""
    fighter, choices = view.fighters[me], view.choices[me]
    if would_shoot(view, fighter):
        allow_each(choices, actions.SHOOT_DISTANT_LOCK, aiming.distant_locks(view, fighter))
        if aiming.nearest_safe(view, fighter) != NOWHERE:
            allow(choices, actions.SHOOT_DISTANT_SAFE)
            allow_if(choices, actions.SHOOT_DISTANT_SAFE_ONCE, ITEMS[fighter.weapon].shots > 0)


@rule
def _offer_jobs(view: World, me: int) -> None:
    fighter, choices = view.fighters[me], view.choices[me]
    allow_if(choices, actions.EXIT, can_exit(view, me))
    if not has_whole_round(fighter):
        return
    allow_if(choices, actions.TREAT_SELF, jobs.can_treat(fighter, fighter))
    for slot in range(choices.friend_count):
        ally = view.fighters[choices.friends[slot]]
        allow_if(choices, actions.TREAT + slot, jobs.can_treat(fighter, ally))
        allow_if(choices, actions.HAUL + slot, jobs.can_haul(view, fighter, ally))
    if fighter.skills[state.GADGETEER] and fighter.height == 0:
        floor = view.squares[fighter.square].floor
        allow_if(choices, actions.BUILD_TRAP, floor == state.BARE and jobs.has_trap_parts(fighter))
        allow_if(choices, actions.DISARM_TRAP, jobs.is_trap(floor))
