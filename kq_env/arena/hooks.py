"""What the arena and the bots ask of a ruleset. Each default here serves until a ruleset gives its own.

A hook that takes a `view` gets one team's knowledge and nothing else. `me` and `other` are seat numbers.
"""

from kq_env.arena.arrival import arrive_all
from kq_env.arena.dice import Dice
from kq_env.arena.layout import Ally, Enemy, Own
from kq_env.arena.state import ALIVE, DRAW, NOBODY, ONGOING, Fighter, Game, Setup, World, seats
from kq_env.native import copy_public, copy_record, hook, rule


@hook
def begin(game: Game, setup: Setup) -> None:
    """Furnish the map and bring the fighters in. The floor plan is laid, and the rosters are seated."""
    arrive_all(game, setup)


@hook
def offer(view: World, me: int) -> None:
    """Call `allow` for each action open to a living fighter this step. Waiting is always open."""


@hook
def resolve(game: Game) -> None:
    """Play one step. Each fighter's `action` and `target` are set, and were legal when declared."""


@hook
def scorch(game: Game, me: int) -> None:
    """HOUSE-1: hurt a fighter who ends the round in the closing fire."""


@hook
def close_round(game: Game) -> None:
    """Do what happens at the end of a round, after the fire and before the judging."""


@rule
def last_team_standing(world: World) -> int:
    """The only team with anyone alive; DRAW if there is none, ONGOING if there are several."""
    standing = DRAW
    for seat in range(seats(world)):
        fighter = world.fighters[seat]
        if fighter.status == ALIVE and fighter.team != standing:
            if standing != DRAW:
                return ONGOING
            standing = fighter.team
    return standing


@hook
def judge(game: Game) -> int:
    """The outcome at the end of a round: the winning team, DRAW or ONGOING."""
    return last_team_standing(game.world)


@hook
def carried_out(game: Game) -> int:
    """A bit for each team that has got treasure out. A ruleset that fills this lets a scenario set the task `carry`."""
    return 0


@hook
def perceives(game: Game, me: int, other: int, line: bool) -> bool:
    """Whether a living fighter perceives an enemy, given whether its team has a clear line between their squares."""
    return line


@hook
def bytes_in_use(world: World, me: int) -> int:
    """How much of a fighter's record can be other than zero, so that a mostly empty one is copied faster."""
    return 1 << 30


@hook
def vigour(world: World, me: int) -> float:
    """How much life a living fighter has left, from 0 to 1, by public fields alone. Reward shaping reads it."""
    return 1.0


@hook
def reports_harm(game: Game) -> bool:
    """Whether the ruleset calls `tallies.harm` wherever life is lost. If not, damage and killers are estimated."""
    return False


@hook
def reorient(view: World) -> None:
    """Work out `objective.square` again, if it follows from enemies: some have just been hidden from this view."""


@hook
def describe_self(view: World, me: int, out: Own) -> None:
    """Fill in the ruleset's part of a living fighter's observation. `out` starts as zeros."""


@hook
def describe_ally(view: World, me: int, other: int, out: Ally) -> None:
    """Fill in the ruleset's part of a living teammate's slot."""


@hook
def describe_enemy(view: World, me: int, other: int, out: Enemy) -> None:
    """Fill in the ruleset's part of an enemy's slot, as it was last seen."""


@hook
def worth(view: World, me: int, action: int) -> float:
    """Estimate a legal action's gain for bots, where 1 is about a kill.

    `hunter` takes the action of most worth. If none is above zero it goes looking for the enemy, so a move needs a
    worth only where the ruleset knows better than "get closer".
    """
    return 0.0


@hook
def breach(view: World, me: int, side: int) -> int:
    """For bots: the action that works on the shut door at a fighter's side, or NOBODY. It need not be legal now."""
    return NOBODY


@hook
def guess(game: Game, enemy: Fighter, stand_in: Fighter, dice: Dice) -> None:
    """For searching bots: fill in the private fields of an enemy of whom only the public ones are known.

    `stand_in` is a fighter drawn from the scenario's rosters. By default the enemy gets its private fields.
    """
    copy_public(stand_in, enemy)
    copy_record(enemy, stand_in)
