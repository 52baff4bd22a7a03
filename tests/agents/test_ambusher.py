import pytest

from kq_agents.endings import endings
from kq_agents.match import score
from kq_env import load_bot
from kq_env.arena.grid import distance, square_at
from kq_env.arena.sight import clear_line
from support.position import Position
from support.suite import every_ruleset, scenario, snowballs

# A room with one doorway onto a hallway, and the enemy behind a shut door at the far end.
HALLWAY = """
+---+---+---+---+---+---+---+---+---+
| 1   1   .   .   .   .   .   . D 2 |
+---+---+---+   +---+---+---+---+---+
| .   .   .   .   .   .   .   .   . |
+   +   +   +   +   +   +   +   +   +
| .   .   .   .   .   .   .   .   . |
+---+---+---+---+---+---+---+---+---+
"""


def position():
    return Position(HALLWAY, [{"name": "Ann"}, {"name": "Bob"}], [{"name": "Cat"}], ruleset="snowballs")


def choices(game, bot="ambusher"):
    actions = load_bot(bot).act(game.engine.team(0))[0]
    return {name: game.ruleset.actions.names[action] for name, action in zip(("Ann", "Bob"), actions, strict=True)}


def settled(luck=0):
    game = position()
    game.view("Ann").luck = luck
    for _ in range(4):
        game.play(**choices(game))
    return game


@pytest.mark.parametrize("luck", range(4))
def test_it_hides_together_beside_a_doorway_and_waits(luck):
    game = settled(luck)
    assert choices(game) == {"Ann": "wait", "Bob": "wait"}
    assert choices(game, "hunter") != choices(game)
    ann, bob = game["Ann"].square, game["Bob"].square
    assert distance(ann, bob) == 1
    assert min(distance(each, square_at(3, y)) for each in (ann, bob) for y in (0, 1)) <= 1
    beyond_the_doorway = square_at(0, 0) if game.where("Ann")[1] else square_at(3, 2)
    assert not any(clear_line(game.world, each, beyond_the_doorway) for each in (ann, bob))


def test_it_springs_on_an_enemy_at_the_mouth():
    game = settled()
    game["Cat"].square = position()["Ann"].square + 3
    game.refresh()
    assert choices(game) == {"Ann": "throw_enemy_0", "Bob": "throw_enemy_0"}


def test_it_gives_up_a_post_that_nobody_passes():
    game, waits = settled(), []
    for _ in range(6):
        waits.append(choices(game)["Ann"] == "wait")
        game.play(**choices(game))
    assert waits[0] and not all(waits)


def test_it_plays_a_map_with_no_cover():
    bare = "+---+---+---+---+\n| 1   .   .   2 |\n+---+---+---+---+"
    assert score("ambusher", "random", snowballs(map={"drawing": bare}, team_size=1), 40).rate > 0.8


@every_ruleset
def test_it_beats_random(name):
    assert score("ambusher", "random", scenario(name), 100).rate >= 0.85


@pytest.mark.parametrize("opponent", ["hunter", "ambusher"])
def test_the_fire_seldom_decides_its_games(opponent):
    outcomes, burnt = endings(scenario("skirmish"), "ambusher", opponent, 1000)
    assert (outcomes < 0).mean() < 0.02
    assert burnt.mean() < 0.15
