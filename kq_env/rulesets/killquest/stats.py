"""What follows from the six stats, and the rolls made against them."""

from kq_env.arena.dice import roll
from kq_env.arena.events import tell
from kq_env.native import rule
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.state import DODGING, Fighter, Game

MAX_WALK, MAX_RUN = 5, 6


@rule
def derive(fighter: Fighter) -> None:
    """STAT-9, CORE-4: hit points. STAT-7, SKILL-5: the defence that a fighter always has."""
    fighter.hp = fighter.max_hp = fighter.con + fighter.siz // 4
    fighter.cover = size_modifier(fighter.siz) + fighter.skills[DODGING]
    set_pace(fighter)


@rule
def size_modifier(siz: int) -> int:
    """STAT-7: the large are easier to hit, and the small harder."""
    return max(0, 8 - siz) - max(0, siz - 11)


@rule
def set_pace(fighter: Fighter) -> None:
    """STAT-11: walking and running rates, less one for tacks (MAP-18), within HOUSE-2's limits."""
    slowed = 1 if fighter.limp else 0
    legs = fighter.strength + fighter.siz
    fighter.walk = max(1, min(MAX_WALK, (legs + 5) // 10 - slowed))
    fighter.run = max(fighter.walk + 1, min(MAX_RUN, (legs + fighter.dex + 5) // 10 - slowed))


@rule
def fist_dice(strength: int) -> int:
    """STAT-10: a d6 for every 6 STR, up to three."""
    return min(3, strength // 6)


@rule
def fist_bonus(strength: int) -> int:
    """STAT-10: and a point for each STR above 18."""
    return max(0, strength - 18)


@rule
def attempt(game: Game, me: int, feat: int, score: int, need: int) -> bool:
    """CORE-2: a test of `score` against `need` passes if score + 2d6 is higher."""
    rolled = roll(game.dice, 2, 6)
    tell(game, events.TESTED, me, feat, score, rolled, need)
    return score + rolled > need


@rule
def is_lucky(game: Game, me: int, dice: int) -> bool:
    """CORE-3: a save passes if the dice come to less than LUCK."""
    return roll(game.dice, dice, 6) < game.world.fighters[me].luck


@rule
def fumbles(game: Game, me: int, dice: int) -> bool:
    """CORE-3: a fumble check is a save that is announced when it fails."""
    if is_lucky(game, me, dice):
        return False
    tell(game, events.FUMBLED, me, dice, game.world.fighters[me].luck, 0, 0)
    return True
