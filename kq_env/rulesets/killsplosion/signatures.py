"""Signature Moves have one owner each: won at the start, given away, or taken from the dead."""

from kq_env.arena.dice import die
from kq_env.arena.events import tell, tell_of
from kq_env.arena.sight import clear_line
from kq_env.arena.state import has_bit, seats
from kq_env.native import rule
from kq_env.rulesets.killsplosion.events import CLAIMED, GAVE
from kq_env.rulesets.killsplosion.state import Fighter, Game, World
from kq_env.rulesets.killsplosion.tables import CONSOLATION, MAX_RANK, POOLS, SKILLS

NO_SKILL = -1


@rule
def settle_disputes(game: Game) -> None:
    """KS-10: of those who picked a Signature Move, the highest d20 keeps it. Each loser gets an elite rank instead."""
    world = game.world
    for signature in range(POOLS):
        claimants = 0
        for seat in range(seats(world)):
            claimants |= (world.fighters[seat].signatures >> signature & 1) << seat
        owner = _highest_d20(game, claimants)
        for seat in range(seats(world)):
            if has_bit(claimants & ~owner, seat):
                loser, skill = world.fighters[seat], CONSOLATION[signature]
                loser.signatures &= ~(1 << signature)
                loser.ranks[skill] = min(MAX_RANK, loser.ranks[skill] + 1)


@rule
def _highest_d20(game: Game, rivals: int) -> int:
    """Those who tie roll again, until one bit is left."""
    while rivals & rivals - 1:
        leaders = highest = 0
        for seat in range(seats(game.world)):
            if has_bit(rivals, seat):
                roll = die(game.dice, 20)
                if roll >= highest:
                    leaders, highest = (leaders if roll == highest else 0) | 1 << seat, roll
        rivals = leaders
    return rivals


@rule
def can_talk(world: World, me: int, other: int) -> bool:
    """KS-11, KS-H9: in sight of each other, or both with phones."""
    giver, friend = world.fighters[me], world.fighters[other]
    return (giver.phone and friend.phone) or clear_line(world, giver.square, friend.square)


@rule
def give(game: Game, me: int, other: int, signature: int) -> None:
    """KS-11."""
    game.world.fighters[me].signatures &= ~(1 << signature)
    game.world.fighters[other].signatures |= 1 << signature
    tell_of(game, GAVE, me, other, signature, 0, 0, 0)


@rule
def _first_elite_skill(killer: Fighter) -> int:
    for skill in range(SKILLS):
        if killer.ranks[skill] > 0:
            return skill
    return NO_SKILL


@rule
def claimable(killer: Fighter) -> int:
    """KS-12, KS-H9: a bit for each Signature Move of last round's victims, if there is something to give up."""
    return killer.spoils if killer.spoils and (killer.signatures or _first_elite_skill(killer) != NO_SKILL) else 0


@rule
def claim(game: Game, me: int, signature: int) -> None:
    """KS-12: an elite rank makes room, or a Signature Move if there is none."""
    killer = game.world.fighters[me]
    skill = _first_elite_skill(killer)
    if skill != NO_SKILL:
        killer.ranks[skill] -= 1
    else:
        killer.signatures &= killer.signatures - 1
    killer.signatures |= 1 << signature
    tell(game, CLAIMED, me, signature, 0, 0, 0)
