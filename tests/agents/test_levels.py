import itertools
import pickle

import numpy as np
import pytest

from kq_agents.levels import Fallible
from kq_agents.match import Forfeit, Match, score
from kq_agents.protocol import Service
from kq_agents.protocol.hosting import Refusal
from kq_agents.protocol.verbs import legal_sets, verbs_of
from kq_agents.trained import CHAMPIONS
from kq_agents.typed import load_typed
from kq_env import Batch, load_bot
from kq_env.api.bots import LEVELS, split_level
from kq_env.arena.state import MOVES
from kq_env.errors import KillQuestError
from kq_train.recipes import load_plan
from support.policies import mid_game
from support.position import Position
from support.suite import every_ruleset, scenario


def moments(name, steps=30):
    batch = Batch(scenario(name), games=32, seed=0)
    batch.reset()
    for _ in range(steps):
        yield batch.team(0)
        batch.step(np.hstack([load_bot("hunter").act(batch.team(team)) for team in range(2)]))


def declared(game, bot):
    return game.ruleset.actions.names[load_bot(bot).act(game.engine.team(0))[0, 0]]


@every_ruleset
def test_a_lapse_is_legal_and_gives_up_neither_an_attack_nor_a_move(name):
    hunter, blunderer, changed = load_bot("hunter"), Fallible("hunter", 1), np.zeros(2, int)
    for team in moments(name):
        meant, done, at_enemy = hunter.act(team), blunderer.act(team), verbs_of(team.ruleset).at_enemy
        for game, seat in np.argwhere(meant != done):
            assert legal_sets(team.ruleset, team.records[game:])[seat, done[game, seat]]
        moves = (meant > 0) & (meant < MOVES)
        assert at_enemy[done[at_enemy[meant]]].all()
        assert ((done[moves] > 0) & (done[moves] < MOVES)).all()
        changed += (meant != done)[moves].sum(), (meant != done)[at_enemy[meant]].sum()
    assert changed.all()


def test_lapses_come_at_the_rate_asked_for():
    team = mid_game(scenario("snowballs"), games=1000, steps=0).engine.team(0)
    meant = load_bot("hunter").act(team)
    never, sometimes, always = ((Fallible("hunter", rate).act(team) != meant).sum() for rate in (0, 0.3, 1))
    assert never == 0 and sometimes / always == pytest.approx(0.3, abs=0.04)


def test_a_lapse_picks_the_worse_target():
    row = "+---+---+---+---+\n| 1   2   .   2 |\n+---+---+---+---+"
    game = Position(row, [{"name": "Ann"}], [{"name": "Near"}, {"name": "Far"}], ruleset="snowballs")
    assert (declared(game, "hunter"), declared(game, Fallible("hunter", 1))) == ("throw_enemy_0", "throw_enemy_1")


@pytest.mark.parametrize("bot", ["tactician", "champion"])
def test_the_levels_are_in_order(bot):
    scores = [score(f"{bot}#{level}", "hunter", games=400) for level in LEVELS]
    assert all(weaker.interval[1] < stronger.interval[0] for weaker, stronger in itertools.pairwise(scores))


def test_tacticians_levels_are_calibrated():
    rates = [score(f"tactician#{level}", "hunter", "anything", 1000).rate for level in ("easy", "normal")]
    assert rates == pytest.approx([0.25, 0.55], abs=0.06)


def test_games_replay_alone_in_a_batch_and_across_a_pickle():
    bot, garden = load_bot("hunter#easy"), scenario("snowballs")
    together = sorted(Match(bot, "hunter", garden).play(range(8)))
    assert together == sorted(Match(pickle.loads(pickle.dumps(bot)), "hunter", garden).play(range(8), width=1))
    assert together != sorted(Match("hunter", "hunter", garden).play(range(8)))


@pytest.mark.parametrize(
    ("spec", "same"),
    [
        ("champion-easy", "champion#easy"),
        ("champion-normal", " Champion #NORMAL"),
        ("champion-easy#hard", "champion"),
        ("champion#sampled", f"{CHAMPIONS}/killquest.onnx#sampled"),
        ("kq_agents.scripted.hunter:Hunter#easy", "hunter#easy"),
    ],
)
def test_two_names_of_one_bot(spec, same):
    team = mid_game(scenario("skirmish")).engine.team(0)
    assert np.array_equal(load_typed(spec).act(team), load_typed(same).act(team))


def test_a_file_an_opponent_a_mix_and_a_recipe_take_levels():
    assert load_bot(f"{CHAMPIONS}/killquest.onnx#easy").level == "easy"
    assert [bot.level for bot in load_bot({"hunter#easy": 1, "hunter#normal": 1}).bots] == ["easy", "normal"]
    assert load_plan(opponents=["tactician#easy"]).opponents["tactician#easy"].level == "easy"


@pytest.mark.parametrize(
    ("url", "parts"),
    [
        ("http://127.0.0.1:1#token", ("http://127.0.0.1:1#token", None)),
        ("http://127.0.0.1:1#deadline=2#easy", ("http://127.0.0.1:1#deadline=2", "easy")),
        ("runs/#2/policy.onnx", ("runs/#2/policy.onnx", None)),
    ],
)
def test_only_a_level_is_taken_for_one(url, parts):
    assert split_level(url) == parts


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ("hunter#esay", "did you mean 'easy'"),
        ("hunter#sampled", "unknown level 'sampled'; choose from easy, normal, hard"),
        ("hunter#", "unknown level ''"),
        ("huntr#easy", "did you mean 'hunter'"),
        ("tactician#easy", "plays only KILLQUEST"),
    ],
)
def test_a_wrong_name_is_refused(spec, reason):
    with pytest.raises(KillQuestError, match=reason):
        load_bot(spec, scenario("snowballs").ruleset)


@pytest.mark.parametrize("level", [1.5, -1, float("nan"), None, "hard"])
def test_a_wrong_rate_is_refused(level):
    with pytest.raises(KillQuestError, match="level"):
        Fallible("hunter", level)


def test_a_bots_faults_are_not_hidden():
    """An illegal action stays for the referee to find, and a forfeit of one game changes no other."""
    team = mid_game(scenario("snowballs"), steps=0).engine.team(0)
    meant, last = load_bot("hunter").act(team), len(team.ruleset.actions) - 1
    assert not team.observe()["action_mask"][0, 0, last]
    meant[0, 0] = last

    class Quitter:
        def act(self, team):
            raise Forfeit(meant, {1: "late"})

    with pytest.raises(Forfeit) as caught:
        Fallible(Quitter(), 1).act(team)
    assert caught.value.reasons == {1: "late"} and caught.value.actions[0, 0] == last
    assert np.array_equal(caught.value.actions[1:], Fallible("hunter", 1).act(team)[1:])


def test_a_service_lends_every_listed_bot_at_every_level():
    service = Service({"mine": "hunter"}, {"garden": scenario("snowballs")})
    assert service.bots()["levels"] == [*LEVELS]
    states = [service.start({"bot": "mine#easy"}) for _ in range(20)]
    assert states[0]["bot"] == "mine#easy"
    mine, easy, hard = (
        [service.decide(bot, {"view": state["view"]})["declarations"] for state in states]
        for bot in ("mine#easy", "hunter#easy", "mine#hard")
    )
    assert mine == easy != hard
    for name in ("mine#sampled", "mine#easy#easy", f"{CHAMPIONS}/killquest.onnx#easy", "#easy"):
        with pytest.raises(Refusal, match="unknown") as caught:
            service.decide(name, {"view": states[0]["view"]})
        assert (caught.value.status, caught.value.field) == (404, "bot")
