"""The second declaration: combat moves, played in order of initiative."""

from kq_env.arena.actions import WAIT
from kq_env.arena.events import MOVED, tell
from kq_env.arena.grid import distance
from kq_env.arena.knowledge import look
from kq_env.arena.state import ALIVE, FOES, seats
from kq_env.arena.turns import order_by_initiative
from kq_env.native import rule
from kq_env.rulesets.killquest import actions, events, jobs, state, tables, victory
from kq_env.rulesets.killquest.actions import DEED
from kq_env.rulesets.killquest.fighting import aiming, grenades, melee
from kq_env.rulesets.killquest.fighting.defence import missile_defence, shield_bonus
from kq_env.rulesets.killquest.fighting.odds import best_shots
from kq_env.rulesets.killquest.fighting.shooting import fire
from kq_env.rulesets.killquest.fighting.trick_shots import trick_shot
from kq_env.rulesets.killquest.fighting.wounds import is_helpless, lose_turn
from kq_env.rulesets.killquest.gear import handling, items
from kq_env.rulesets.killquest.masks import has_whole_round
from kq_env.rulesets.killquest.movement import stride
from kq_env.rulesets.killquest.state import NONE, Fighter, Game, World
from kq_env.rulesets.killquest.stats import attempt
from kq_env.rulesets.killquest.tables import ITEMS
from kq_env.rulesets.killquest.zone import demolition

RIFLE_DELAY, GRENADE_DELAY, LOADER_DELAY, HASTE_DELAY = 3, 2, 5, 10
RECOVERY_NEED = 12


@rule
def play_combat(game: Game) -> None:
    """RND-1: from the highest initiative down. RND-2: but an active defence counts from the reveal."""
    world = game.world
    acting = 0
    for me in range(seats(world)):
        fighter = world.fighters[me]
        if _can_act(fighter):
            fighter.initiative = initiative(world, fighter)
            fighter.stance = _stance(DEED[fighter.action])
            fighter.acted = fighter.stance != state.UPRIGHT or fighter.action == WAIT
            acting |= (fighter.action != WAIT) << me
            if fighter.stance != state.UPRIGHT:
                tell(game, events.DEFENDED, me, fighter.stance, 0, 0, 0)
            elif aiming.is_aimed_at_square(DEED[fighter.action]):  # GREN-2: it does not follow an enemy who dives
                game.goals[me] = aiming.goal_of(game.views[fighter.team], me, fighter.action)
    for turn in range(order_by_initiative(game, acting)):
        me = game.order[turn]
        fighter = world.fighters[me]
        if _can_act(fighter):
            fighter.acted, lit = True, fighter.lit
            _act(game, me, DEED[fighter.action])
            game.stirred = game.stirred or fighter.lit != lit


@rule
def _can_act(fighter: Fighter) -> bool:
    """WIN-6: it is the handler who teleports a winner out, so the helpless can leave too."""
    return fighter.status == ALIVE and (not is_helpless(fighter) or fighter.action == actions.TELEPORT_OUT)


@rule
def _stance(verb: int) -> int:
    if verb == actions.DODGE or verb == actions.RELOAD_AND_DODGE:
        return state.DODGE
    if verb == actions.GO_FLAT or verb == actions.RELOAD_AND_GO_FLAT:
        return state.FLAT
    return state.DIVE if verb == actions.DIVE else state.UPRIGHT


@rule
def _is_shot(verb: int) -> bool:
    return actions.FIRE <= verb <= actions.TRICK_SHOT


@rule
def _is_demolition(verb: int) -> bool:
    near = actions.ATTACK_WALL <= verb <= actions.SHOOT_SAFE_ONCE
    return near or actions.SHOOT_DISTANT_LOCK <= verb <= actions.SHOOT_DISTANT_SAFE_ONCE


@rule
def rifle_delay(kind: int) -> int:
    """GUN-5."""
    return RIFLE_DELAY * (ITEMS[kind].bulk == tables.RIFLE)


@rule
def initiative(world: World, fighter: Fighter) -> int:
    """STAT-14: IQ, less every delay that applies (GUN-5, GREN-1, ACT-7, ACT-8, ACT-9)."""
    verb, delay = DEED[fighter.action], 0
    if _is_shot(verb) or verb == actions.LAUNCH:
        delay = rifle_delay(fighter.weapon) + HASTE_DELAY * fighter.unready
        delay += LOADER_DELAY * (verb != actions.LAUNCH and fighter.kit.items[fighter.main].amount == 0)
    elif verb == actions.SWITCH_AND_ATTACK:
        delay = HASTE_DELAY + rifle_delay(fighter.kit.items[fighter.reserve].kind)
    elif verb == actions.STRIKE or verb == actions.AIMED_STRIKE:
        delay = HASTE_DELAY * (fighter.unready and items.is_melee(fighter.weapon))
    elif actions.THROW <= verb <= actions.THROW_BACK:
        delay = GRENADE_DELAY
    elif verb == actions.RELOAD_AND_DODGE or verb == actions.RELOAD_AND_GO_FLAT:
        delay = LOADER_DELAY
    elif _is_demolition(verb) and demolition.would_shoot(world, fighter):
        delay = rifle_delay(fighter.weapon)
    return fighter.iq - delay


@rule
def _act(game: Game, me: int, verb: int) -> None:
    if _is_shot(verb):
        _shoot(game, me, verb)
    elif verb <= actions.PUNCH:
        _attack_otherwise(game, me, verb)
    elif verb <= actions.SMOTHER:
        _use_explosive(game, me, verb)
    elif verb <= actions.RELOAD_AND_GO_FLAT:
        _defend(game, me, verb)
    elif verb <= actions.TAKE or verb == actions.DRAW:
        _handle(game, me, verb)
    else:
        _work(game, me, verb)


@rule
def _shoot(game: Game, me: int, verb: int) -> None:
    """ACT-10: readying and reloading come first, if they are needed."""
    fighter = game.world.fighters[me]
    if not handling.ready_in_haste(game, me):
        return
    if fighter.kit.items[fighter.main].amount == 0:
        handling.reload(game, me, True)
    if verb == actions.TRICK_SHOT:
        trick_shot(game, me, fighter.target)
    elif verb == actions.AIM or verb == actions.BURST:
        fire(game, me, fighter.target, events.AIMED if verb == actions.AIM else events.IN_A_BURST, 1)
    else:
        fire(game, me, fighter.target, events.SINGLY, (verb - actions.FIRE) // FOES + 1)


@rule
def _attack_otherwise(game: Game, me: int, verb: int) -> None:
    fighter = game.world.fighters[me]
    if verb == actions.SWITCH_AND_ATTACK:
        if handling.switch_in_haste(game, me, fighter.reserve):
            _attack_as_best(game, me)
    elif verb == actions.PUNCH:
        melee.blow(game, me, fighter.target, items.NOTHING, False)
    elif not items.is_melee(fighter.weapon) or handling.ready_in_haste(game, me):
        if verb == actions.STRIKE:
            melee.strike(game, me, fighter.target)
        else:
            melee.blow(game, me, fighter.target, melee.melee_weapon(fighter), True)


@rule
def _attack_as_best(game: Game, me: int) -> None:
    """ACT-10: a weapon just drawn is used in the way that should hit most often."""
    fighter = game.world.fighters[me]
    target, weapon = game.world.fighters[fighter.target], fighter.kit.items[fighter.main]
    if items.is_melee(weapon.kind):
        melee.strike(game, me, fighter.target)
    elif ITEMS[weapon.kind].bursts:
        fire(game, me, fighter.target, events.IN_A_BURST, 1)
    else:
        defence = missile_defence(target, distance(fighter.square, target.square)) + shield_bonus(target, weapon.ammo)
        shots = best_shots(fighter.aim - defence, min(weapon.amount, ITEMS[weapon.kind].shots))
        fire(game, me, fighter.target, events.SINGLY, shots)


@rule
def _use_explosive(game: Game, me: int, verb: int) -> None:
    if verb == actions.SMOTHER:
        grenades.smother(game, me)
    elif verb == actions.THROW_BACK:
        grenades.throw_back(game, me)
    elif verb != actions.LAUNCH:
        grenades.throw(game, me, aiming.missile_of(game.world.fighters[me], verb))
    elif handling.ready_in_haste(game, me):
        grenades.launch(game, me)


@rule
def _defend(game: Game, me: int, verb: int) -> None:
    """ACT-5, ACT-6: getting up costs a turn. SKILL-14: unless an Acrobat makes the roll."""
    fighter = game.world.fighters[me]
    if verb == actions.RELOAD_AND_DODGE or verb == actions.RELOAD_AND_GO_FLAT:
        handling.reload(game, me, True)
    if verb == actions.DIVE and fighter.height == 0:
        stride(game, me, fighter.action - verb, True)
        look(game)
        if fighter.status != ALIVE:
            return
        tell(game, MOVED, me, 1, 0, 0, 0)
    if fighter.stance != state.DODGE:
        nimble = fighter.skills[state.ACROBAT] > 0 and attempt(game, me, events.RECOVER, fighter.dex, RECOVERY_NEED)
        if not nimble:
            lose_turn(fighter)


@rule
def _handle(game: Game, me: int, verb: int) -> None:
    fighter = game.world.fighters[me]
    if verb == actions.RELOAD:
        handling.reload(game, me, not has_whole_round(fighter))
    elif verb == actions.RELOAD_LAUNCHER:
        handling.reload_launcher(game, me)
    elif verb == actions.CLEAR_JAM:
        handling.clear_jam(game, me)
    elif verb == actions.SWITCH and fighter.reserve != NONE:
        handling.switch_weapons(game, me, fighter.reserve)
    elif verb == actions.DRAW:
        handling.draw(game, me, fighter.action - verb + 1, has_whole_round(fighter))
    elif verb == actions.READY:
        handling.ready_weapons(game, me)
    elif verb == actions.TOGGLE_MASK:  # GEAR-8
        fighter.masked = not fighter.masked
        tell(game, events.MASKED, me, fighter.masked, 0, 0, 0)
    elif verb == actions.TAKE:
        handling.take(game, me, fighter.action - verb + 1)


@rule
def _work(game: Game, me: int, verb: int) -> None:
    fighter = game.world.fighters[me]
    side = fighter.action - verb
    if verb == actions.ATTACK_WALL:
        demolition.attack_wall(game, me, side)
    elif verb == actions.ATTACK_LOCK:
        demolition.attack_lock(game, me, side)
    elif verb == actions.ATTACK_FLOOR:
        demolition.attack_floor(game, me, side, actions.MAX_SHOTS)
    elif verb == actions.SHOOT_SAFE_ONCE:
        demolition.attack_floor(game, me, actions.HERE, 1)
    elif verb == actions.SHOOT_DISTANT_LOCK:
        demolition.shoot_distant_lock(game, me, side)
    elif verb == actions.SHOOT_DISTANT_SAFE or verb == actions.SHOOT_DISTANT_SAFE_ONCE:
        demolition.shoot_distant_safe(game, me, actions.MAX_SHOTS if verb == actions.SHOOT_DISTANT_SAFE else 1)
    elif verb == actions.UNLOCK:
        jobs.unlock_door(game, me, side)
    elif verb == actions.UNLOCK_SAFE or verb == actions.CRACK_SAFE:
        jobs.try_safe(game, me, verb == actions.CRACK_SAFE)
    elif verb == actions.BUILD_TRAP:
        jobs.build_trap(game, me)
    elif verb == actions.DISARM_TRAP:
        jobs.disarm_trap(game, me)
    elif verb == actions.TREAT_SELF or verb == actions.TREAT:
        jobs.treat(game, me, me if verb == actions.TREAT_SELF else fighter.target)
    elif verb == actions.HAUL:
        jobs.haul(game, me, fighter.target)
    elif verb == actions.EXIT:
        victory.exit_with_treasure(game, me)
    else:
        victory.teleport_out(game, me)
