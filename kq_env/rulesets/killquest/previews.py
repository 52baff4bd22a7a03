"""For people playing: what an action would do here and now, and why another is not on offer."""

from kq_env.arena.actions import MOVE, is_legal
from kq_env.arena.board import blocked, inner_doors, is_walled
from kq_env.arena.grid import beside
from kq_env.arena.paths import Flood, flood_from, route_length
from kq_env.arena.state import FOES
from kq_env.rulesets.base import Preview
from kq_env.rulesets.killquest import actions, masks
from kq_env.rulesets.killquest.fighting import aiming
from kq_env.rulesets.killquest.fighting.blasts import BLAST_RADIUS
from kq_env.rulesets.killquest.fighting.defence import is_sheltered
from kq_env.rulesets.killquest.fighting.wounds import is_helpless
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import carries
from kq_env.rulesets.killquest.state import MOVE_STEP, WALL_HEIGHT, Fighter, World
from kq_env.rulesets.killquest.tables import KINDS, NAMES

_SPREAD = {items.SMOKE: 0, items.CS: 1}  # squares; anything else reaches as far as a blast
_MOVED = "It takes the whole round, so stand still first."


def preview(view: World, me: int, action: int) -> Preview:
    fighter, verb = view.fighters[me], int(actions.VERB[action])
    if verb == MOVE:
        running = route_length(view.choices[me], action) > fighter.walk
        return Preview("Run", "A runner notices no traps, and cannot reload.") if running else Preview()
    if verb == actions.RUN_STRAIGHT:
        return _run(view, fighter, action - verb)
    if missile := aiming.missile_of(fighter, action):
        return _missile(view, me, action, missile)
    if actions.FIRE <= verb < actions.AIM:
        shots = (verb - actions.FIRE) // FOES + 1
        return Preview(f"Fire {shots} shot{'s' * (shots > 1)}")
    if verb in (actions.SWITCH, actions.SWITCH_AND_ATTACK):
        weapon = NAMES[fighter.kit.items[fighter.reserve].kind]
        return Preview(f"Switch to the {weapon}{' and attack' * (verb != actions.SWITCH)}")
    return Preview(warning="Certain death.") if verb == actions.SMOTHER else Preview()


def _run(view: World, fighter: Fighter, side: int) -> Preview:
    """MOVE-3."""
    square, path = fighter.square, list[int]()
    while len(path) < fighter.run and not blocked(view, square, side):
        square = beside(square, side)
        path.append(square)
    crashes = len(path) < fighter.run and is_walled(view, square, side) and fighter.run > 1
    warning = f"Crashes into the wall after {len(path)} of {fighter.run} squares, for {fighter.run // 2}d6 damage."
    return Preview(path=path, warning=warning * crashes)


def _missile(view: World, me: int, action: int, kind: int) -> Preview:
    """GREN-6, GREN-9 to GREN-14."""
    deed, flood = actions.DEED[action], Flood()
    flood_from(view, flood, aiming.goal_of(view, me, action), _SPREAD.get(kind, BLAST_RADIUS))
    explosive = kind in (items.EXPLOSIVE, items.LAW)
    if deed == actions.LAUNCH:
        label, fuse = f"Launch the {'rocket' if kind == items.LAW else NAMES[kind]}", ""
    elif deed == actions.THROW_BACK:
        label, fuse = "Throw the live grenade", "Its fuse keeps running"
    else:
        label, fuse = f"Throw {NAMES[kind]}", f"Bursts as round {view.round + 1} ends" * explosive
    area = [flood.order[index] for index in range(flood.count)]
    return Preview(label, area=area, harmful=explosive or kind == items.CS, fuse=fuse)


def why_not(view: World, me: int) -> dict[str, str]:
    fighter = view.fighters[me]
    if view.step == MOVE_STEP:
        return {"Move": "This turn is lost, to a stun or to getting up."} if fighter.lost_move else {}
    if is_helpless(fighter) or fighter.busy or fighter.height % WALL_HEIGHT:
        busy = (
            "This turn is lost, to a stun or to getting up." if fighter.lost_act else "Climbing takes the whole turn."
        )
        return {"Act": "Stuck in slime." if fighter.slimed else busy}
    reasons = {
        "Fire": _no_shot(view, me),
        "Reload": _no_reload(view, me),
        "Throw": _no_throw(view, fighter),
        "Unlock": _no_unlocking(view, fighter),
        "First aid": _MOVED
        * (
            carries(fighter, items.FIRST_AID_KIT) and fighter.hp < fighter.max_hp and not masks.has_whole_round(fighter)
        ),
    }
    return {label: reason for label, reason in reasons.items() if reason}


def _no_shot(view: World, me: int) -> str:
    fighter, choices = view.fighters[me], view.choices[me]
    shots = range(actions.FIRE, actions.SWITCH_AND_ATTACK)
    if not items.is_gun(fighter.weapon) or any(is_legal(choices, action) for action in shots):
        return ""
    gun, kind = fighter.kit.items[fighter.main], KINDS[fighter.weapon]
    if gun.jammed:
        return f"The {kind.name} is jammed."
    if fighter.strength < kind.strength:
        return f"The {kind.name} needs STR {kind.strength}."
    if not masks.rounds_at_hand(fighter):
        return f"The {kind.name} is empty."
    if not fighter.sees:
        return "No enemy is in this fighter's sight."
    return f"The {kind.name} reaches {kind.range} squares, and nobody can shoot into or out of a base."


def _no_reload(view: World, me: int) -> str:
    fighter = view.fighters[me]
    if not items.is_gun(fighter.weapon) or is_legal(view.choices[me], actions.RELOAD):
        return ""
    if fighter.can_reload:
        return "A speed loader needs a square of walking to spare." if carries(fighter, items.LOADER) else _MOVED
    full = fighter.kit.items[fighter.main].amount == KINDS[fighter.weapon].holds
    return "The gun is full." if full else "There are no spare rounds that fit."


def _no_throw(view: World, fighter: Fighter) -> str:
    if not fighter.carried & items.GRENADE_BITS:
        return ""
    if not fighter.handy & items.GRENADE_BITS:
        return "The grenades are in the pack: take one out first."
    if is_sheltered(view, fighter.square):
        return "Nothing can be thrown from a base."
    return "" if fighter.free_hand else "It needs a free hand."


def _no_unlocking(view: World, fighter: Fighter) -> str:
    if not inner_doors(view, fighter.square) or carries(fighter, items.KEY):
        return ""
    if not carries(fighter, items.LOCKPICKS):
        return "It needs lockpicks or the key. The lock can be attacked instead."
    return "" if masks.has_whole_round(fighter) else _MOVED
