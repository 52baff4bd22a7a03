"""What one fighter can do to another, from any distance, and what each is worth to its team."""

import math

from kq_agents.killquest import harm, weights
from kq_env.arena.board import marked
from kq_env.arena.grid import DARK
from kq_env.native import Record, rule, span
from kq_env.rulesets.killquest.fighting import threats
from kq_env.rulesets.killquest.fighting.blasts import BLAST_RADIUS
from kq_env.rulesets.killquest.fighting.combat import LOADER_DELAY
from kq_env.rulesets.killquest.fighting.defence import BASE_DEFENCE, DODGE_BONUS, PER_SQUARE, is_sheltered, shield_bonus
from kq_env.rulesets.killquest.fighting.grenades import launching_range
from kq_env.rulesets.killquest.fighting.melee import melee_weapon
from kq_env.rulesets.killquest.fighting.odds import hit_chance
from kq_env.rulesets.killquest.fighting.wounds import is_helpless
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.handling import can_speed_load
from kq_env.rulesets.killquest.masks import rounds_at_hand
from kq_env.rulesets.killquest.state import DODGING, MARTIAL_ARTS, Fighter, World
from kq_env.rulesets.killquest.stats import fist_bonus, fist_dice
from kq_env.rulesets.killquest.tables import ITEMS

ANY_RANGE = 64
NO_RANGE = -1
PART = 1 / harm.SCALE


class Matchup(Record):
    """An attacker and a target. Harm is in parts of `harm.SCALE`."""

    row: int = span(0, 2**31 - 1)  # see `harm.volley_row`
    margin: int = span(-1000, 1000)  # of a shot at it standing still in the same square
    nimble: int = span(0, 1)  # 0 if neither moving nor dodging helps the target
    gun_range: int = span(NO_RANGE, ANY_RANGE)
    launch_range: int = span(NO_RANGE, ANY_RANGE)
    blast: int = span(0, harm.SCALE)
    blow: int = span(0, harm.SCALE)
    dodged_blow: int = span(0, harm.SCALE)


@rule
def size_up(matchup: Matchup, view: World, attacker: Fighter, target: Fighter) -> None:
    """An enemy's gun is taken to be full, and of dum-dums, which are the best buy; and its launcher empty."""
    own, able = attacker.team == view.team, not is_helpless(attacker)
    ammo = threats.loaded_ammo(attacker) if own else items.DUM_DUM
    rounds = rounds_at_hand(attacker) if own else ITEMS[attacker.weapon].holds
    armed = able and rounds > 0 and items.is_gun(attacker.weapon)
    matchup.row = harm.volley_row(attacker.weapon * armed, ammo, attacker.paired, rounds, target)
    matchup.margin = attacker.aim - BASE_DEFENCE - target.cover - shield_bonus(target, ammo)
    matchup.nimble = 0 if is_helpless(target) else 1
    matchup.gun_range = ITEMS[attacker.weapon].range if armed else NO_RANGE
    missile = launched(attacker) if able and (own or attacker.weapon == items.LAW) else items.NOTHING
    matchup.launch_range = min(launching_range(attacker), (attacker.aim + 6) // PER_SQUARE) if missile else NO_RANGE
    matchup.blast = int(harm.MOST * harm.blast_harm(missile, 0, target)) if missile else 0
    kind = melee_weapon(attacker)
    matchup.blow = int(harm.MOST * blow_harm(attacker, kind, target, 0)) * able
    matchup.dodged_blow = int(harm.MOST * blow_harm(attacker, kind, target, DODGE_BONUS * matchup.nimble)) * able


@rule
def launched(fighter: Fighter) -> int:
    """The rocket or explosive grenade that it is known to have ready to launch, or NOTHING."""
    if launching_range(fighter) == 0:
        return items.NOTHING
    kind = items.LAW if fighter.weapon == items.LAW else fighter.kit.items[fighter.main].model
    return kind if kind == items.LAW or kind == items.EXPLOSIVE else items.NOTHING


@rule
def blow_margin(attacker: Fighter, kind: int, target: Fighter) -> int:
    """From public fields alone: skill with the weapon in hand shows in the attack score."""
    attack = attacker.strength + attacker.skills[MARTIAL_ARTS] + (max(0, attacker.aim - attacker.dex) if kind else 0)
    return attack - target.dex - target.skills[MARTIAL_ARTS] - target.skills[DODGING]


@rule
def landed_harm(attacker: Fighter, kind: int, target: Fighter, times: int) -> float:
    """Of a blow that lands so many times over."""
    if kind == items.TASER:
        return harm.STUN
    plus = fist_bonus(attacker.strength) + (ITEMS[kind].plus if kind else attacker.skills[MARTIAL_ARTS])
    return harm.dice_harm(times * (fist_dice(attacker.strength) + ITEMS[kind].dice), times * plus, target)


@rule
def blow_harm(attacker: Fighter, kind: int, target: Fighter, bonus: int) -> float:
    """Of a round's blows with a kind of weapon, at a target whose defence is `bonus` higher than usual."""
    chance = hit_chance(blow_margin(attacker, kind, target) - bonus)
    if attacker.paired and kind:
        once, twice = landed_harm(attacker, kind, target, 1), landed_harm(attacker, kind, target, 2)
        return chance * (2 * (1 - chance) * once + chance * twice)
    return chance * landed_harm(attacker, kind, target, 1)


@rule
def harm_done(matchup: Matchup, squares: int, limit: int, bonus: int, dodging: bool) -> float:
    """Of the best attack on a target in line, if missiles carry `limit` squares and its defence is `bonus` higher."""
    most = (matchup.dodged_blow if dodging else matchup.blow) * (squares == 0)
    margin = matchup.margin - PER_SQUARE * squares - (bonus + DODGE_BONUS * dodging) * matchup.nimble
    most = max(most, harm.volley_harm(matchup.row, margin) * (squares <= min(limit, matchup.gun_range)))
    return PART * max(most, matchup.blast * (BLAST_RADIUS < squares <= min(limit, matchup.launch_range)))


@rule
def field_of_fire(view: World, fighter: Fighter, square: int) -> int:
    """How far a fighter could shoot from a square, whatever its gun."""
    return NO_RANGE if is_sheltered(view, square) else 1 if fighter.height < 0 else ANY_RANGE


@rule
def exposure(view: World, fighter: Fighter, square: int) -> int:
    """From how far a fighter could be shot in a square."""
    unlit = marked(view, square, DARK) and not fighter.lit
    return min(0 if unlit else ANY_RANGE, field_of_fire(view, fighter, square))


@rule
def pace_of_attack(view: World, fighter: Fighter) -> int:
    """Its initiative, allowing for a speed loader that one of the team must use first."""
    loading = fighter.team == view.team and fighter.kit.items[max(0, fighter.main)].amount == 0
    return threats.quickness(fighter) - LOADER_DELAY * (loading and can_speed_load(fighter))


@rule
def stature(fighter: Fighter) -> float:
    """What a fighter is worth to its team. An ordinary one is worth about 1."""
    shooting = (fighter.aim - 20) if items.is_gun(fighter.weapon) else -6
    edge = weights.HEALTH * (fighter.hp - 12) + weights.QUICKNESS * (fighter.iq - 12) + weights.MARKSMANSHIP * shooting
    return math.exp(edge)
