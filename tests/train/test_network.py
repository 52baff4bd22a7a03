import numpy as np
import pytest
import torch

from kq_agents.trained import Trained, idle_observations
from kq_env.arena.grid import RADIUS
from kq_env.arena.observation import CROP
from kq_env.arena.paths import move_square
from kq_env.arena.sight import clear_line
from kq_env.arena.state import MOVES
from kq_train.columns import DISTANCES
from kq_train.export import MASKED_LOGIT, DensePolicy, export
from kq_train.features import BLIND_FIELDS
from kq_train.network import Network, NetworkOutput, deciders, tensors
from kq_train.relations import OF_ENEMY, relations
from support.policies import mid_game, rows
from support.suite import scenario


def scrambled(ruleset, blind=False):
    """A network whose every weight matters: a new one's scores are all zero."""
    torch.manual_seed(0)
    network = Network(ruleset, 32, blind).requires_grad_(False)
    for weights in network.parameters():
        weights.normal_(std=0.1)
    return network


def play(network, observations):
    return [each.numpy() for each in DensePolicy(network)(**tensors(observations))]


@pytest.fixture(scope="module")
def one_team():
    return mid_game(scenario("snowballs"), games=48, steps=6)


def test_a_sighting_has_the_true_distance_and_agrees_with_the_arenas_line_of_sight(one_team):
    network = Network(one_team.ruleset, 32)
    features = network.extract(tensors(rows(one_team)))
    own_width, enemy_width, *_ = network.extractor.widths
    enemy_row, column = np.divmod(features.sighting_entry.numpy() - len(features.own) * own_width, enemy_width)
    checked, slot = [], network.labels["enemies.inputs"].index("slot 0")
    for choice, row, (walls, distance) in zip(
        features.sighting, enemy_row, np.transpose(np.divmod(column, DISTANCES)), strict=True
    ):
        game, me = divmod(int(features.chooser[choice]), one_team.size)
        view = one_team.engine.game(game).views[0]
        _, dx, dy, *_ = features.enemies.fields[row].tolist()
        start = move_square(view.fighters[me].square, int(features.action[choice]))
        end = view.fighters[view.choices[me].foes[int(features.enemies.fields[row, slot : slot + 6].argmax())]].square
        if max(abs(dx), abs(dy)) <= RADIUS and distance <= 5:
            assert distance == abs(start % 64 - end % 64) + abs(start // 64 - end // 64)
            checked.append((walls == 0, clear_line(view, start, end)))
    ours, true = np.transpose(checked)
    assert 100 < true.sum() < len(true) - 100
    assert (ours == true).all()


def test_relations_count_who_stands_near_each_enemy_and_deal_the_seats_out():
    def places(*offsets):
        return tuple(torch.tensor([(1, x, y) for x, y in offsets] + [(0, 0, 0)]).T[..., None].expand(-1, -1, 3))

    enemies, seats = places((3, 0), (3, 0), (0, 9)), torch.arange(3)
    in_sight = torch.tensor([1, 1, 0, 0])[:, None].expand(-1, 3)
    of_enemies, of_allies = relations(enemies, places((2, 0), (0, -4)), in_sight, seats)
    found = dict(zip(OF_ENEMY, of_enemies[:, :3].permute(2, 0, 1).tolist(), strict=True))
    assert found["nearest ally"][0] == [1, 1, 11]
    assert found["allies nearer than me"][0] == found["allies within 2"][0] == [1, 1, 0]
    assert found["enemies on its square"][0] == [2, 2, 1]
    assert found["dealt among those in sight"] == [[1, 0, 0], [0, 1, 0], [1, 0, 0]]
    assert of_allies[0, :2].tolist() == [[2, 1, 2], [4, 7, 0]]


def test_only_legal_actions_get_a_logit_and_a_fighters_do_not_depend_on_the_batch(one_team):
    network, observations = scrambled(one_team.ruleset), rows(one_team)
    logits, values = play(network, observations)
    assert ((logits > MASKED_LOGIT) == observations["action_mask"]).all()
    for row in range(0, len(logits), 17):
        alone = play(network, {key: each[row : row + 1] for key, each in observations.items()})
        np.testing.assert_allclose(alone[0][0], logits[row], atol=1e-4)
        np.testing.assert_allclose(alone[1][0], values[row], atol=1e-4)


def test_a_blind_network_sees_only_the_clock_its_seat_and_its_mask(one_team):
    observations, rng = rows(one_team), np.random.default_rng(0)
    seen = np.isin(one_team.ruleset.fields, BLIND_FIELDS)
    noise = rng.integers(2, size=observations["observation"].shape, dtype=np.int8)
    other = observations | {
        "grid": rng.integers(16, size=(len(noise), CROP, CROP, 4), dtype=np.uint8),
        "observation": np.where(seen, observations["observation"], noise),
    }
    blind, sighted = scrambled(one_team.ruleset, blind=True), scrambled(one_team.ruleset)
    assert (play(blind, other)[0] == play(blind, observations)[0]).all()
    assert (play(sighted, other)[0] != play(sighted, observations)[0]).any()
    assert BLIND_FIELDS == ("step", "round", "me.seat", "me.alive")


def test_the_sparse_distribution_is_the_masked_softmax(one_team):
    network, (_, observed) = scrambled(one_team.ruleset), deciders(tensors(rows(one_team)))
    features = network.extract(observed)
    output, dense = network(features), torch.distributions.Categorical(logits=DensePolicy(network)(**observed)[0])
    # Training may run in bf16, which has under three digits.
    torch.testing.assert_close(
        output.log_probability.exp(), dense.probs[features.chooser, features.action], atol=0.05, rtol=0
    )
    torch.testing.assert_close(output.entropy()[: len(dense.probs)], dense.entropy(), atol=0.1, rtol=0)


def test_choices_are_drawn_in_proportion():
    chances, fighters = torch.tensor([0.7, 0.2, 0.1]), 20_000
    output = NetworkOutput(
        torch.arange(fighters).repeat_interleave(3), chances.log().repeat(fighters), *torch.zeros(2, fighters)
    )
    chosen = output.choose(0)
    assert (chosen // 3 == torch.arange(fighters)).all()
    torch.testing.assert_close((chosen % 3).bincount() / fighters, chances, atol=0.01, rtol=0)


def test_the_onnx_file_computes_what_torch_does_and_names_no_path(tmp_path):
    one_team = mid_game("skirmish")
    network, observations = scrambled(one_team.ruleset), rows(one_team)
    network.calibrate(deciders(tensors(observations))[1])
    assert observations["action_mask"][:, MOVES:][:, np.array(one_team.ruleset.actions.offsets[MOVES:]) > 0].any()
    (file := tmp_path / "policy.onnx").write_bytes(export(network, one_team.ruleset))
    assert b"network.py" not in file.read_bytes()
    for batch in (
        observations,
        {key: each[:1] for key, each in observations.items()},
        idle_observations(one_team.ruleset, 2),
    ):
        legal = batch["action_mask"] == 1
        np.testing.assert_allclose(Trained(file).logits(batch)[legal], play(network, batch)[0][legal], atol=1e-4)


def scored_by(ruleset, scorer, table, column):
    """A network that gives one point for one column of a table, and nothing else."""
    network = Network(ruleset, 32).requires_grad_(False)
    network.aimed.scorer.bias.zero_()
    network.get_submodule(scorer).bias[network.labels[table].index(column)] = 1
    return network


def lone_fighter(ruleset, **fields):
    """One who may do anything that names a square."""
    observations = idle_observations(ruleset, 1)
    observations["action_mask"][0, np.array(ruleset.actions.offsets) > 0] = 1
    for name, value in fields.items():
        observations["observation"][0, ruleset.fields.index(name)] = value
    return observations


def scoring(ruleset, network, observations):
    return {ruleset.actions.names[action] for action in np.flatnonzero(play(network, observations)[0][0] > 0)}


@pytest.mark.parametrize("path", ["objective", "trail", "unexplored", "safety"])
def test_a_move_is_scored_by_its_progress_along_each_path(path):
    ruleset = scenario("skirmish").ruleset
    seen = lone_fighter(ruleset, **{f"paths.{path}.known": 1, f"paths.{path}.dx": 2, f"paths.{path}.dy": -1})
    for progress, moves in {1: {"move_n1", "move_e1"}, 3: {"move_n1_e2"}, 4: {"move_n2_e2", "move_n1_e3"}}.items():
        network = scored_by(ruleset, "scorer", "columns", f"paths.{path} {RADIUS + progress}")
        found = scoring(ruleset, network, seen)
        assert moves <= found if progress == 1 else moves == found
        assert not scoring(ruleset, network, lone_fighter(ruleset))


def test_a_move_is_scored_by_its_distance_from_the_objective():
    ruleset = scenario("skirmish").ruleset
    seen = lone_fighter(ruleset, **{"objective.dx": -3, "objective.dy": 2})
    assert scoring(ruleset, scored_by(ruleset, "scorer", "columns", "objective 0"), seen) == {"move_s2_w3"}


def test_a_throw_is_scored_by_its_square_with_a_head_for_each_verb_that_is_legal():
    ruleset = scenario("skirmish").ruleset
    seen = lone_fighter(ruleset, **{"enemies.0.present": 1, "enemies.0.dx": 1, "enemies.0.dy": -2})
    network = scored_by(ruleset, "aimed.scorer", "aimed.columns", "sighting 0")
    throws = {name for name in ruleset.actions.names[MOVES:] if name.endswith("_n2_e1")}
    assert scoring(ruleset, network, seen) == throws and "throw_smoke_n2_e1" in throws
    network = scrambled(ruleset)
    before = play(network, seen)[0][0]
    network.aimed.heads[network.labels["aimed.verbs"].index("throw_smoke_n1")] += 1
    changed = np.array(ruleset.actions.names)[play(network, seen)[0][0] != before]
    assert len(changed) == MOVES - 1 and all(name.startswith("throw_smoke") for name in changed)
    network.extractor.pad_to = 1
    aims = [len(network.extract(tensors(each)).aims) - 1 for each in (seen, idle_observations(ruleset, 9))]
    assert aims == [len(throws), 0]


def test_inputs_are_scaled_by_their_bounds_and_one_never_seen_to_vary_adds_no_noise():
    ruleset, observed = scenario("skirmish").ruleset, deciders(tensors(rows(mid_game("duel"))))[1]
    network = Network(ruleset, 32)
    network.calibrate(observed)
    at = network.labels["inputs"].index
    assert network.standardise.scale[at("allies_alive")] * 11 < 6  # a duel has none, and `anything` up to 11
    assert not network.encode.weight[:, at("allies_alive")].any() and network.encode.weight[:, at("me.hp")].all()
