import numpy as np
import pytest

from kq_agents.match import A, B, Forfeit, Match, Score, score
from kq_env import Batch, load_bot
from kq_env.arena.dice import HELD_OUT_SEEDS, MAX_SEED
from kq_env.errors import KillQuestError
from support.suite import snowballs


class Answers:
    def __init__(self, act):
        self.act = act


def test_each_held_out_seed_is_played_from_both_seats():
    match = Match("hunter", "random", snowballs(), seed=MAX_SEED)
    results = sorted(match.play(range(20)))
    assert [result.number for result in results] == list(range(20))
    assert [result.seed for result in results[::2]] == [result.seed for result in results[1::2]]
    assert len({result.seed for result in results}) == 10
    assert all(HELD_OUT_SEEDS <= result.seed <= MAX_SEED for result in results)
    assert [match.seating(number) for number in range(4)] == [(A, B), (B, A)] * 2


def test_neighbouring_seeds_share_no_game():
    first, second = (Match("hunter", "hunter", snowballs(), seed) for seed in (0, 1))
    assert not set(map(first.seed_of, range(10_000))) & set(map(second.seed_of, range(10_000)))


def test_a_result_is_that_of_the_same_game_played_by_hand():
    match = Match("hunter", "ambusher", snowballs())
    for result in match.play(range(8)):
        bots = [load_bot(name) for name in ("hunter", "ambusher")][:: -1 if result.number % 2 else 1]
        batch = Batch(snowballs(), games=1, seed=result.seed)
        batch.reset()
        terminated = np.zeros(1)
        while not terminated.any():
            _, rewards, terminated, _ = batch.step(np.hstack([bot.act(batch.team(t)) for t, bot in enumerate(bots)]))
        assert rewards[0, 4 * (result.number % 2)] == {A: 1, B: -1, None: 0}[result.winner]


@pytest.mark.parametrize("scenario", [snowballs(teams=[{}] * 3), "skirmish"])
def test_results_do_not_depend_on_batching(scenario):
    match = Match("hunter", "ambusher", scenario)
    whole = sorted(match.play(range(60)))
    assert sorted(match.play(range(60), width=1)) == whole
    assert sorted([*match.play(range(17), width=4), *match.play(range(17, 60), width=7)]) == whole


@pytest.mark.parametrize("teams", [2, 3, 4])
def test_a_bot_is_exactly_even_with_itself(teams):
    result = score("hunter", "hunter", snowballs(teams=[{}] * teams), games=48)
    assert result.wins == result.losses > 15


def test_of_three_teams_each_is_the_lone_one_in_turn():
    match = Match("hunter", "random", snowballs(teams=[{}] * 3))
    assert [match.seating(number) for number in range(6)] == [
        *((A, B, B), (B, A, A)),
        *((B, A, B), (A, B, A)),
        *((B, B, A), (A, A, B)),
    ]


def test_exchanging_the_bots_mirrors_the_score():
    wins, losses, draws = score("hunter", "ambusher", snowballs(), 100)
    assert score("ambusher", "hunter", snowballs(), 100) == (losses, wins, draws)


@pytest.mark.parametrize("games", [1, 7])
def test_an_odd_count_is_played_exactly(games):
    assert score("hunter", "random", snowballs(), games).games == games


def test_no_bot_is_asked_about_a_finished_game():
    asked, hunter = [], load_bot("hunter")
    counting = Answers(lambda team: asked.append(len(team.records)) or hunter.act(team))
    results = list(Match(counting, "hunter", snowballs()).play(range(40), width=8))
    assert sum(asked) == sum(result.rounds for result in results)  # a snowball round is one step


def test_an_undecided_game_is_a_draw():
    results = list(Match("random", "random", snowballs(rounds=1)).play(range(4)))
    assert {result.ending for result in results} == {"undecided"}
    assert Score.of(results) == (0, 0, 4)


@pytest.mark.parametrize(
    ("record", "interval"), [((50, 40, 10), (0.4038, 0.5962)), ((0, 10, 0), (0, 0.2775)), ((10, 0, 0), (0.7225, 1))]
)
def test_the_interval_is_wilsons(record, interval):
    assert Score(*record).interval == pytest.approx(interval, abs=1e-4)


def test_masked_actions_and_forfeits_are_not_silent(caplog):
    def give_up(team):
        rows = len(team.records)
        raise Forfeit(np.zeros((rows, team.size), np.int64), dict.fromkeys(range(rows), "too cold"))

    score(Answers(lambda team: np.full((len(team.records), team.size), 84)), "hunter", snowballs(), 4)
    assert score("hunter", Answers(give_up), snowballs(), 4) == (4, 0, 0)
    assert score(Answers(give_up), Answers(give_up), snowballs(), 2) == (0, 0, 2)
    assert caplog.text.count("The first bot declared actions that were not legal") == 1
    assert "The second bot forfeits a game, and perhaps more: too cold" in caplog.text


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"games": 0}, "games must be from 1"),
        ({"seed": -1}, "seed must be from 0"),
        ({"a": "huntr"}, "did you mean 'hunter'"),
        ({"a": Answers(lambda team: np.full((len(team.records), team.size), 999))}, "action 999"),
    ],
)
def test_bad_input_is_refused(keys, words):
    with pytest.raises(KillQuestError, match=words):
        score(**{"a": "hunter", "b": "random", "scenario": snowballs(), "games": 2, **keys})


def test_a_bot_can_be_kept_on_one_team():
    siege = snowballs(rounds=1, objective={"defender": "blue"})
    assert [score("random", "random", siege, 6, team=team).wins for team in ("red", "blue", None)] == [0, 6, 3]
    assert len({result.seed for result in Match("random", "random", siege, team="blue").play(range(6))}) == 6


def test_any_choice_of_games_can_be_played():
    match = Match("hunter", "random", "duel")
    whole = sorted(match.play(range(12)))
    assert sorted(match.play([11, 2, 4, 5])) == [whole[number] for number in (2, 4, 5, 11)]
