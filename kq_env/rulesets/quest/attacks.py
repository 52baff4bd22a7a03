"""Plain and directed attacks."""

from kq_env.arena.dice import die
from kq_env.arena.events import tell, tell_of
from kq_env.arena.state import ALIVE
from kq_env.native import rule
from kq_env.rulesets.quest.defences import absorb, beats_evasion, beats_parry, beats_roll, defence_against
from kq_env.rulesets.quest.events import ATTACKED, BEHEADED, BLINDED, SPILT
from kq_env.rulesets.quest.state import Fighter, Game, World
from kq_env.rulesets.quest.tables import ABSORB, AIMS, DECAPITATE, PARRY, POTION, ROLL, SMALL, WEAPONS
from kq_env.rulesets.quest.wounds import hurt, is_down, knock_prone, stun


@rule
def attack_bonus(warrior: Fighter) -> int:
    """QST-H2: Agility guides fists and daggers, and Strength the rest."""
    return warrior.agility if WEAPONS[warrior.weapon].bulk <= SMALL else warrior.strength


@rule
def can_aim(world: World, other: int, aim: int) -> bool:
    """A potion must be there to be hit. QST-H4: only a stunned or prone target can be decapitated."""
    target = world.fighters[other]
    if aim == POTION:
        return target.potion
    return aim != DECAPITATE or world.decapitate_anyone or is_down(target)


@rule
def attack(game: Game, me: int, other: int, aim: int, extra_damage: int) -> None:
    """QST-1, QST-2: roll d20, less the aim's penalty, against the defence that the target declared."""
    attacker, defender = game.world.fighters[me], game.world.fighters[other]
    damage = WEAPONS[attacker.weapon].damage + extra_damage
    defence = defence_against(defender, attacker, defender.defence)
    if defence == ABSORB:
        absorb(game, me, other, damage)
        return
    roll, bonus = die(game.dice, 20), attack_bonus(attacker) - AIMS[aim].penalty
    tell_of(game, ATTACKED, me, other, aim, attacker.weapon, roll, bonus)
    if defence == PARRY and defender.parries > 0:
        hit = beats_parry(game, me, other, roll + bonus)
    elif defence == ROLL:
        hit = beats_roll(game, me, other, roll + bonus)
    else:
        hit = beats_evasion(game, me, other, roll + bonus)
    if hit:
        _land(game, other, aim, damage, me)


@rule
def _land(game: Game, me: int, aim: int, damage: int, attacker: int) -> None:
    """QST-17: what each aim does. QST-H3: a potion that is hit is lost, and its owner unhurt."""
    victim, effects = game.world.fighters[me], AIMS[aim]
    if aim == POTION:
        victim.potion = False
        tell(game, SPILT, me, 0, 0, 0, 0)
    elif aim == DECAPITATE:
        tell(game, BEHEADED, me, 0, 0, 0, 0)
    hurt(game, me, victim.health if aim == DECAPITATE else damage * effects.times, attacker)
    if victim.status != ALIVE:
        return
    if effects.stuns:
        stun(game, me)
    if effects.floors:
        knock_prone(game, me)
    if effects.blinds and not victim.blind:
        victim.blind = True
        tell(game, BLINDED, me, 0, 0, 0, 0)
