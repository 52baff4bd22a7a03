"""How a game ended, in words."""

from kq_env.arena.state import ALIVE, DRAW, NO_TASK, ONGOING, TEAM_NAMES, UNDECIDED, Game, team_bits, with_status
from kq_env.rulesets.base import AnyRuleset


def is_wipe_out(game: Game) -> bool:
    """Whether the game is over with nobody left but its winners. Every team is told so."""
    winners = team_bits(game.world, game.outcome) if game.outcome >= 0 else 0
    return game.outcome != ONGOING and not with_status(game.world, ALIVE) & ~winners


def ending_of(ruleset: AnyRuleset, game: Game, team: int | None) -> str | None:
    """None while the game goes on, unless `team` has been knocked out of it."""
    world, outcome = game.world, game.outcome
    if outcome == ONGOING:
        out = team is not None and not with_status(world, ALIVE) & team_bits(world, team)
        return f"{TEAM_NAMES[team or 0].capitalize()} has nobody left in the fight" if out else None
    if outcome == UNDECIDED:
        return "Time ran out with nobody the winner"
    if outcome == DRAW:
        return "A draw: nobody is left in the fight" if is_wipe_out(game) else "A draw: no team can win"
    return f"{TEAM_NAMES[outcome].capitalize()} wins{_cause(ruleset, game)}"


def _cause(ruleset: AnyRuleset, game: Game) -> str:
    world, defending = game.world, game.outcome == game.world.objective.defender
    if world.objective.task != NO_TASK and not defending and world.objective.defender >= 0:
        return " by completing the objective" + ", and no other team is left" * is_wipe_out(game)
    if is_wipe_out(game):
        return ": no other team is left in the fight"
    if defending and world.round >= world.last_round:
        return " as the defender, since time ran out"
    return " by completing the objective" if world.objective.task != NO_TASK and not defending else f": {ruleset.rout}"
