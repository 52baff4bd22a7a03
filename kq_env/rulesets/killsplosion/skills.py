"""The three pools, and the skills that spend and refill them."""

from kq_env.arena.events import tell, tell_of
from kq_env.arena.state import has_bit
from kq_env.native import lowest_bit, rule
from kq_env.rulesets.killsplosion.actions import DEED, NO_DEED
from kq_env.rulesets.killsplosion.events import CANCELLED, GUESSED, REFILLED, USED
from kq_env.rulesets.killsplosion.state import Fighter, Game
from kq_env.rulesets.killsplosion.tables import (
    COOL,
    CUNNING,
    DEEDS,
    GUESS_SAVES,
    GUESS_SPENDS,
    HEADSHOT,
    HEADSHOT_PENALTY,
    NO_POOL,
    OUTGUESS_RANK,
    PLAIN,
    REALITY_CHECK,
    REFILL,
    SHOW_OFF,
    SHOW_OFF_RANK,
    SPECIALIST_BONUS,
    STUNT,
    STUNT_DICE,
    STUNT_RANK,
    WARY,
    WARY_PER_RANK,
    WARY_RANK,
)


@rule
def can_use(killer: Fighter, deed: int) -> bool:
    """KS-3, KS-9, KS-H9: a skill needs its pool and the points to pay. A Signature Move must be owned as well."""
    pool = DEEDS[deed].pool
    if pool == NO_POOL:
        return True
    owned = DEEDS[deed].signature == 0 or has_bit(killer.signatures, pool)
    return owned and killer.pools[pool] > 0 and killer.points[pool] >= DEEDS[deed].cost


@rule
def declare_skill(game: Game, me: int) -> None:
    """KS-H10: points are paid, and defences begin, before anyone's turn."""
    killer = game.world.fighters[me]
    deed = DEED[killer.action]
    killer.spent, killer.poised = False, deed == WARY or deed == SHOW_OFF
    if deed == NO_DEED or DEEDS[deed].pool == NO_POOL:
        return
    killer.spent = DEEDS[deed].cost > 0
    killer.points[DEEDS[deed].pool] -= DEEDS[deed].cost
    tell(game, USED, me, deed, 0, 0, 0)
    seen = killer.sees if deed == REALITY_CHECK else 0
    while seen:
        game.world.fighters[lowest_bit(seen)].doubted = True
        seen &= seen - 1


@rule
def _refill(game: Game, me: int, pool: int) -> None:
    """KS-3: never beyond the pool's size."""
    killer = game.world.fighters[me]
    killer.points[pool] = min(killer.pools[pool] + 0, killer.points[pool] + REFILL)
    tell(game, REFILLED, me, pool, 0, 0, 0)


@rule
def after_common_sense(game: Game, me: int, other: int, deed: int) -> int:
    """KS-8: the deed as it goes ahead. A Reality Check, or a target who is still Wary, makes Cool or Cunning plain."""
    killer, target = game.world.fighters[me], game.world.fighters[other]
    if DEEDS[deed].pool != COOL and DEEDS[deed].pool != CUNNING:
        return deed
    if not killer.doubted:
        if DEED[target.action] != WARY or not target.poised:
            return deed
        target.poised = False
    tell(game, CANCELLED, me, deed, 0, 0, 0)
    return PLAIN


@rule
def outguesses(game: Game, me: int, other: int, deed: int) -> bool:
    """KS-7: whether an Outguess was made and was right, which refills Cunning."""
    if deed != GUESS_SPENDS and deed != GUESS_SAVES:
        return False
    right = bool(game.world.fighters[other].spent) == (deed == GUESS_SPENDS)
    tell_of(game, GUESSED, me, other, right, 0, 0, 0)
    if right:
        _refill(game, me, CUNNING)
    return right


@rule
def is_showing_off(game: Game, me: int) -> bool:
    """KS-6: whether a fighter under attack is taking a needless risk. The round's first attack refills its Cool."""
    killer = game.world.fighters[me]
    if DEED[killer.action] != SHOW_OFF:
        return False
    if killer.poised:
        killer.poised = False
        _refill(game, me, COOL)
    return True


@rule
def hit_modifier(killer: Fighter, deed: int) -> int:
    """KS-13: a Specialist's bonus with its own Signature Move. KS-H10: Headshot's penalty."""
    special = DEEDS[deed].signature != 0 and has_bit(killer.specialty, DEEDS[deed].pool)
    return SPECIALIST_BONUS * special - HEADSHOT_PENALTY * (deed == HEADSHOT)


@rule
def extra_dice(killer: Fighter, deed: int, outguessed: bool) -> int:
    """KS-H10."""
    if deed == STUNT:
        return STUNT_DICE + killer.ranks[STUNT_RANK]
    if deed == SHOW_OFF:
        return killer.ranks[SHOW_OFF_RANK]
    return killer.ranks[OUTGUESS_RANK] if outguessed else 0


@rule
def wariness(killer: Fighter) -> int:
    """KS-H10: what comes off each hit in a round of being Wary."""
    return WARY_PER_RANK * killer.ranks[WARY_RANK]
