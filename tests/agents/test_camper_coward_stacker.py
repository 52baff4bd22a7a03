"""`camper`, `coward` and `stacker`, each by the habit that a policy is meant to learn to beat."""

import numpy as np
import pytest

from kq_agents.match import Match, score
from kq_env import load_bot
from kq_env.arena.grid import distance
from kq_env.arena.state import ALIVE
from support.position import Position
from support.suite import every_ruleset, scenario, snowballs

HALLWAY = """
+---+---+---+---+---+---+---+---+---+
| .   .   .   .   1   .   2   .   . |
+   +---+---+---+---+---+---+---+---+
| .   .   .   .   .   .   .   .   . |
+---+---+---+---+---+---+---+---+---+
"""


def choice(game, bot):
    return game.ruleset.actions.names[load_bot(bot).act(game.engine.team(0))[0, 0]]


def hallway():
    return Position(HALLWAY, [{"name": "Ann"}], [{"name": "Cat"}], ruleset="snowballs")


def stacked_share(bot, name):
    """Of the fighters who live after the first few rounds, those on the square of their team's first."""
    counts = np.zeros(2)

    def count(engine, actions):
        world = engine.games["world"]
        for team in world["fighters"][world["round"] > 3][:, : engine.scenario.first[1]]:
            squares = team["square"][team["status"] == ALIVE]
            counts[:] += (squares[1:] == squares[:1]).sum(), len(squares[1:])

    list(Match(bot, "camper", scenario(name), team=0).play(range(20), watch=count))
    return counts[0] / counts[1]


def test_camper_attacks_from_where_it_stands():
    assert choice(hallway(), "camper") == "throw_enemy_0"


def test_camper_moves_only_for_the_fire():
    moved_in = set()

    def note(engine, actions):
        moves = np.array([name.startswith("move_") for name in engine.scenario.ruleset.actions.names])
        moved_in.update(engine.games["world"]["round"][moves[actions].any(axis=1)].tolist())

    list(Match("camper", "camper", snowballs(fire_round=10)).play(range(20), watch=note))
    assert min(moved_in) == 10  # declared in round 9


def test_coward_runs_and_fights_only_when_cornered():
    game, gaps = hallway(), []
    while choice(game, "coward").startswith("move_"):
        game.play(Ann=choice(game, "coward"))
        gaps.append(distance(game["Ann"].square, game["Cat"].square))
    assert gaps[0] > 2
    assert game.where("Ann")[1] == 1
    cornered = Position("+---+---+\n| 1   2 |\n+---+---+", [{"name": "Ann"}], [{"name": "Cat"}], ruleset="snowballs")
    assert choice(cornered, "coward") == "throw_enemy_0"


@every_ruleset
def test_stacker_keeps_to_one_square(name):
    assert stacked_share("stacker", name) > 0.6


@pytest.mark.parametrize("bot", ["camper", "stacker"])
def test_it_beats_random(bot):
    assert score(bot, "random", "skirmish", 100).rate >= 0.8
