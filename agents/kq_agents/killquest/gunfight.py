"""How `tactician` fights: it weighs what it can do against what can be done to it."""

from kq_agents.scripted.navigation import peril
from kq_env.arena.actions import MOVE, WAIT, foes_in_sight, next_legal
from kq_env.arena.grid import distance
from kq_env.arena.paths import move_square, route_length
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, MAX_FIGHTERS, has_bit, seats
from kq_env.native import Ints, Record, rule, span
from kq_env.rulesets.killquest import actions, heuristics
from kq_env.rulesets.killquest.actions import VERB
from kq_env.rulesets.killquest.fighting import threats
from kq_env.rulesets.killquest.fighting.blasts import BLAST_RADIUS
from kq_env.rulesets.killquest.fighting.defence import DODGE_BONUS, FLAT_BONUS, PER_SQUARE, is_sheltered
from kq_env.rulesets.killquest.fighting.grenades import aim_point, launching_range, throwing_range
from kq_env.rulesets.killquest.fighting.odds import mean_damage
from kq_env.rulesets.killquest.fighting.wounds import is_helpless
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.masks import rounds_at_hand
from kq_env.rulesets.killquest.state import ACROBAT, Fighter, World
from kq_env.rulesets.killquest.tables import ITEMS

# Weights, in kills. They were tuned by playing `hunter` and `ambusher`.
CAUTION = 2.0  # its own life against a kill, when choosing where to stand
LOST_TURN = 0.4
AROUND_A_CORNER = 0.4  # the chance that an enemy with no line to a square finds one
STILL_IN_LINE = 0.7  # the chance that an enemy in line from a square stays so
THEIR_ADVANCE = 1  # squares by which an enemy is expected to close in
THEIR_PACE = 3  # and to move
COMPANY = 0.02  # for each teammate near a square
EAGERNESS = 0.01  # for each square nearer the enemy
FLUSHING = 0.1  # the share of a thrown grenade's blast that is expected to catch someone
GRENADE = 0.02  # what one is worth unthrown
PERCENT = 100


class Doom(Record):
    """The chance, in percent, that each enemy is still standing after the teammates who have already chosen."""

    spared: Ints = span(0, PERCENT, MAX_FIGHTERS)


@rule
def deadliness(damage: float, target: Fighter) -> float:
    """Roughly the chance that an attack of this mean damage kills, with some credit for a wound."""
    share = damage / max(1, target.hp)
    return 0.8 * share * share / (share * share + 0.8) + 0.2 * share / (share + 0.5)


@rule
def menace(enemy: Fighter, fighter: Fighter, squares: int, bonus: int) -> float:
    """The deadliness of an enemy's best attack, if the fighter's defence were `bonus` higher."""
    damage = threats.strike_damage(enemy, fighter) / (1 + bonus / 3) if squares == 0 else 0.0
    if threats.can_reach(enemy, squares):
        margin = threats.shot_margin(enemy, items.PLAIN, fighter, squares) - bonus
        damage = max(damage, threats.volley_damage(enemy, items.PLAIN, ITEMS[enemy.weapon].holds, fighter, margin))
    return 0.0 if is_helpless(enemy) else deadliness(damage, fighter)


@rule
def attention(view: World, other: int, me: int) -> float:
    """The chance that an enemy picks this fighter, among all of the team that it sees."""
    enemy, mine, total = view.fighters[other], 0.0, 1e-6
    for seat in range(view.first[view.team], view.first[view.team + 1]):
        fighter = view.fighters[seat]
        if fighter.status == ALIVE and has_bit(fighter.sees, other) and not is_sheltered(view, fighter.square):
            appeal = menace(enemy, fighter, distance(enemy.square, fighter.square), 0) ** 4
            total += appeal
            mine = appeal if seat == me else mine
    return mine / total


@rule
def danger(view: World, me: int, doom: Doom, bonus: int, before: int) -> float:
    """The chance of being killed this round by enemies whose initiative is at least `before`."""
    fighter, alive = view.fighters[me], 1.0
    for slot in range(foes_in_sight(view, me)):
        other = view.choices[me].foes[slot]
        enemy = view.fighters[other]
        if threats.quickness(enemy) >= before:
            lives = doom.spared[other] / PERCENT if threats.quickness(enemy) < threats.quickness(fighter) else 1.0
            alive *= 1 - lives * attention(view, other, me) * menace(
                enemy, fighter, distance(enemy.square, fighter.square), bonus
            )
    return 1 - alive


@rule
def blast_worth(view: World, square: int, kind: int, on_enemies: float) -> float:
    """What an explosion should do to the enemy, less twice what it would do to the team."""
    total = 0.0
    for seat in range(seats(view)):
        other = view.fighters[seat]
        squares = distance(square, other.square)
        if other.status == ALIVE and squares <= BLAST_RADIUS:
            harm = deadliness(mean_damage(kind, items.PLAIN, other.armoured) / (1 << squares), other)
            fresh = view.round - view.last_seen[seat] <= 1
            # Someone who has not moved is camping, or stuck, and may well be there when it bursts.
            total += (
                -2 * harm if other.team == view.team else fresh * harm * on_enemies * (2 if other.moved == 0 else 1)
            )
    return total


@rule
def _explosive_worth(view: World, me: int, action: int, verb: int) -> float:
    fighter = view.fighters[me]
    if verb == actions.LAUNCH:
        kind = items.LAW if fighter.weapon == items.LAW else fighter.kit.items[fighter.main].model
        square = aim_point(view, me, action - verb, launching_range(fighter), True)
        return blast_worth(view, square, kind, 0.8) if kind == items.LAW or kind == items.EXPLOSIVE else 0.0
    square = aim_point(view, me, action - verb, throwing_range(fighter), False)
    gain = blast_worth(view, square, items.EXPLOSIVE, FLUSHING)
    return gain + 0.3 if verb == actions.THROW_BACK else gain - GRENADE


@rule
def choose_combat_move(view: World, me: int, doom: Doom) -> int:
    """Focus fire without overkill, and defend instead when that saves more than an attack would gain."""
    fighter, choices = view.fighters[me], view.choices[me]
    risk = danger(view, me, doom, 0, -PERCENT)
    survives = 1 - danger(view, me, doom, 0, threats.quickness(fighter))
    best, most, victim, kill = WAIT, 0.0, 0, 0.0
    action = next_legal(choices, WAIT)
    while action != WAIT:
        verb, other, chance = VERB[action], 0, 0.0
        if actions.FIRE <= verb <= actions.PUNCH:
            other = choices.foes[action - verb] + 0
            enemy = view.fighters[other]
            chance = survives * deadliness(heuristics.attack_damage(fighter, verb, enemy), enemy)
            forestalled = threats.quickness(enemy) < threats.quickness(fighter)
            worth = chance * doom.spared[other] / PERCENT * (1 + 0.3 * forestalled)
        elif verb == actions.THROW or verb == actions.THROW_BACK or verb == actions.LAUNCH:
            worth = survives * _explosive_worth(view, me, action, verb)
        elif verb == actions.DODGE or verb == actions.RELOAD_AND_DODGE:
            worth = risk - danger(view, me, doom, DODGE_BONUS, -PERCENT) + heuristics.worth(view, me, action)
        elif verb == actions.GO_FLAT:
            saved = risk - danger(view, me, doom, FLAT_BONUS - PER_SQUARE * fighter.moved, -PERCENT)
            worth = saved - (heuristics.SLIGHT if fighter.skills[ACROBAT] else LOST_TURN)
        else:
            worth = heuristics.worth(view, me, action)
        if worth > most:
            best, most, victim, kill = action, worth, other, chance
        action = next_legal(choices, action)
    doom.spared[victim] = int(doom.spared[victim] * (1 - kill))
    return best


@rule
def _standing_worth(view: World, me: int, square: int, steps: int) -> float:
    """The best shot from a square, less the shots that would come back, once the enemy has moved too."""
    fighter, choices = view.fighters[me], view.choices[me]
    ammo, rounds = threats.loaded_ammo(fighter), rounds_at_hand(fighter)
    gain, alive, nearest = 0.0, 1.0, PERCENT
    for slot in range(choices.foe_count):
        enemy = view.fighters[choices.foes[slot]]
        if view.round - view.last_seen[choices.foes[slot]] > 1:
            continue
        squares, mobile = distance(square, enemy.square), not (enemy.lost_move or enemy.slimed or enemy.height)
        nearest = min(nearest, squares)
        in_line = clear_line(view, square, enemy.square)
        meeting = (STILL_IN_LINE if in_line else AROUND_A_CORNER) if mobile else 1.0 * in_line
        met_at = max(1, squares - THEIR_ADVANCE) if mobile else squares
        if is_sheltered(view, square) or is_sheltered(view, enemy.square):
            continue
        if threats.can_reach(fighter, met_at):
            margin = threats.shot_margin(fighter, ammo, enemy, met_at) - PER_SQUARE * THEIR_PACE * mobile
            gain = max(gain, meeting * deadliness(threats.volley_damage(fighter, ammo, rounds, enemy, margin), enemy))
        alive *= 1 - meeting * menace(enemy, fighter, met_at, PER_SQUARE * steps) / (1 + choices.allies_alive / 2)
    company = 0
    for slot in range(choices.friend_count):
        company += distance(square, view.fighters[choices.friends[slot]].square) <= 3
    return gain - CAUTION * (1 - alive) + COMPANY * company - EAGERNESS * nearest


@rule
def choose_ground(view: World, me: int) -> int:
    """The move to the best square: in cover, in company, clear of grenades, and with a shot."""
    fighter, choices = view.fighters[me], view.choices[me]
    best, most, move = WAIT, -1e9, WAIT
    while move == WAIT or VERB[move] == MOVE:
        square = move_square(fighter.square, move)
        worth = _standing_worth(view, me, square, min(6, route_length(choices, move)) * (move != WAIT))
        worth -= 0.03 * peril(view, me, move) + heuristics.blast_risk(view, square)
        if worth > most:
            best, most = move, worth
        move = next_legal(choices, move)
        if move == WAIT:
            break
    return best
