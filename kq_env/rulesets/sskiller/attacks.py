"""Sword, bow and spell."""

from kq_env.arena.dice import roll
from kq_env.arena.events import MOVED, tell
from kq_env.arena.grid import beside, distance
from kq_env.arena.knowledge import look, place
from kq_env.arena.paths import Flood, downhill, flood_from
from kq_env.arena.sight import clear_line
from kq_env.arena.state import ALIVE, has_bit
from kq_env.native import lowest_bit, rule, scratch
from kq_env.rulesets.sskiller.actions import DODGE
from kq_env.rulesets.sskiller.events import CURED, STUNNED, WOUNDED
from kq_env.rulesets.sskiller.skills import EXCEPTIONAL, FUMBLE, SUCCESS, adjusted, earn, skill_roll
from kq_env.rulesets.sskiller.state import Game, World
from kq_env.rulesets.sskiller.tables import (
    ATTACKS,
    CHARGE,
    DEADLY_WOUNDS,
    KILL_XP,
    MAGIC,
    PACE,
    SHOOT,
    SHORT_BOW_RANGE,
    STUN,
    STUN_ROUNDS,
    WOUND_FLOOR,
    WOUND_STEP,
)
from kq_env.rulesets.sskiller.wounds import wound


@rule
def can_attack(world: World, me: int, deed: int, target: int) -> bool:
    """SSK-H3: in sight and in range. SSK-12: enemies need no provoking. SSK-H8: a spell needs a casting."""
    hero, other = world.fighters[me], world.fighters[target]
    in_range = distance(hero.square, other.square) <= int(ATTACKS[deed].reach)
    return in_range and has_bit(hero.sees, target) and other.status == ALIVE and (deed != STUN or hero.castings > 0)


@rule
def can_cure(world: World, me: int, patient: int) -> bool:
    """SSK-19: oneself, or someone within touch, who has a wound."""
    hero, other = world.fighters[me], world.fighters[patient]
    near = other.status == ALIVE and other.wounds > 0 and distance(hero.square, other.square) <= 1
    return near and hero.castings > 0 and clear_line(world, hero.square, other.square)


@rule
def is_engaged(world: World, me: int) -> bool:
    """Whether a hero has an enemy within 1 square, with no wall between."""
    hero = world.fighters[me]
    enemies = int(hero.sees)
    while enemies:
        other = world.fighters[lowest_bit(enemies)]
        enemies &= enemies - 1
        if other.status == ALIVE and distance(hero.square, other.square) <= 1:
            return True
    return False


@rule
def attack_skill(skill: int, deed: int, gap: int, engaged: bool, dodging: bool, stunned: bool) -> int:
    """SSK-H5: halved for each hindrance, and doubled against the stunned. SSK-18: Stun Bolt is easy, so doubled."""
    halvings = int(deed == CHARGE) + int(dodging)
    if deed == SHOOT:
        halvings += int(gap > SHORT_BOW_RANGE) + int(engaged)
    return adjusted(skill, int(deed == STUN) + int(stunned), halvings)


@rule
def wounds_from(rolled: int, row: int, armour: int) -> int:
    """SSK-15, SSK-H4: 3D on the weapon's row, shifted by armour."""
    return max(0, min((rolled + row - armour - WOUND_FLOOR) // WOUND_STEP, DEADLY_WOUNDS))


@rule
def attack(game: Game, me: int, deed: int, target: int) -> None:
    """SSK-1, SSK-3: a natural 3 ignores armour. SSK-4, SSK-H7: a natural 18 turns the attack on the attacker."""
    world = game.world
    hero, other = world.fighters[me], world.fighters[target]
    if deed == CHARGE:
        _rush(game, me, target)
    skill, gap = hero.skills[ATTACKS[deed].skill], distance(hero.square, other.square)
    needed = attack_skill(skill, deed, gap, is_engaged(world, me), other.action == DODGE, other.stunned > 0)
    result = skill_roll(game, me, deed, needed)
    hero.castings -= deed == STUN
    if result == FUMBLE:
        _land(game, me, deed, me, hero.armour)
    elif result >= SUCCESS and _land(game, me, deed, target, 0 if result == EXCEPTIONAL else other.armour):
        earn(hero, KILL_XP)  # SSK-H10


@rule
def _rush(game: Game, me: int, target: int) -> None:
    """SSK-H5: a charge runs up to wherever its target now is. Where there is a line of sight, there is a way."""
    world, flood = game.world, scratch(Flood)
    hero = world.fighters[me]
    flood_from(world, flood, world.fighters[target].square, PACE + 1)
    steps = flood.steps[hero.square] - 1
    if 0 < steps <= PACE:
        for _ in range(steps):
            place(game, me, beside(hero.square, downhill(world, flood, hero.square, 0)))
        look(game)
        tell(game, MOVED, me, steps, 0, 0, 0)


@rule
def _land(game: Game, me: int, deed: int, victim: int, armour: int) -> bool:
    """Let an attack take effect, and say whether it killed."""
    if deed == STUN:
        _stun(game, victim)
        return False
    rolled, row = roll(game.dice, 3, 6), int(ATTACKS[deed].row)
    wounds = wounds_from(rolled, row, armour)
    tell(game, WOUNDED, victim, rolled, row, armour, wounds)
    return wound(game, victim, wounds, me)


@rule
def _stun(game: Game, victim: int) -> None:
    """SSK-H6: stunned from now until the end of the next round, which is lost."""
    game.world.fighters[victim].stunned = STUN_ROUNDS
    tell(game, STUNNED, victim, 0, 0, 0, 0)


@rule
def cure(game: Game, me: int, deed: int, patient: int) -> None:
    """SSK-19: a roll at normal skill removes a wound. SSK-H7: a natural 18 stuns the caster."""
    hero = game.world.fighters[me]
    hero.castings -= 1
    result = skill_roll(game, me, deed, hero.skills[MAGIC])
    if result == FUMBLE:
        _stun(game, me)
    elif result >= SUCCESS:
        game.world.fighters[patient].wounds -= 1
        tell(game, CURED, patient, 0, 0, 0, 0)
