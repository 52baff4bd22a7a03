"""With `vision="own"`, what a fighter is given does not depend on an enemy that it does not see."""

import numpy as np
import pytest

import kq_env
from kq_env.arena import rounds
from kq_env.arena.state import ALIVE, FOES, UNSEEN, has_bit
from kq_env.native import wipe
from support.suite import ONE_PER_RULESET, assert_same, lively, scenario

GAMES = 16


def mid_game(name, steps, **options):
    batch = kq_env.Batch(scenario(name), GAMES, **options)
    observations = batch.reset()
    for _ in range(steps):
        observations = batch.step(lively(batch))[0]
        assert not batch.masked.any()
    return batch, observations


def as_if_never_met(team, me):
    """The team's views, had it never met the living enemies that one fighter does not see; and how many those are."""
    team = team.select(np.arange(GAMES))
    records, hidden = team.records.copy(), 0
    for game in range(GAMES):
        view = team.ruleset.world.at(records, game)
        view.visible = view.fighters[me].sees
        for seat in range(view.first[view.teams]):
            other, side = view.fighters[seat], view.fighters[seat].team
            other.sees &= view.visible
            if side != view.team and other.status == ALIVE and not has_bit(view.visible, seat):
                wipe(other)
                other.team, other.status, view.last_seen[seat] = side, UNSEEN, 0
                hidden += 1
        rounds.list_choices(view)
    return team._replace(records=records), hidden


@pytest.mark.parametrize("name", ONE_PER_RULESET)
def test_a_fighter_is_given_what_it_would_be_if_its_team_had_met_only_those_that_it_sees(name):
    hidden = 0
    for steps in (6, 11):
        batch, observations = mid_game(name, steps, vision="own")
        for me in range(2):
            team, count = as_if_never_met(batch.team("red"), me)
            hidden += count
            assert_same(
                {key: array[:, me] for key, array in observations.items()},
                {key: array[:, me] for key, array in team.observe().items()},
            )
    assert hidden > 10


@pytest.mark.parametrize("name", ["skirmish", "snowballs"])
def test_slots_hold_the_same_enemies_as_under_team_vision_and_asking_changes_no_game(name):
    batch, shared = mid_game(name, 7)
    before = batch.snapshot().games
    own, shared = batch.team("red").observe(vision="own"), {key: array[:, :4] for key, array in shared.items()}
    assert_same(batch.snapshot().games, before)
    mine, ours, slots = batch.names.read(own), batch.names.read(shared), np.array(batch.scenario.ruleset.actions.slots)
    for slot in range(FOES):
        seen = ours[f"enemies.{slot}.in_my_sight"]
        for field in ("present", "dx", "dy"):
            assert_same(mine[f"enemies.{slot}.{field}"], ours[f"enemies.{slot}.{field}"] * seen)
        assert not own["action_mask"][seen == 0][:, slots == slot].any()
    blind = mine["enemies.0.present"] == 0
    assert ours["paths.trail.known"][blind].any()
    assert not mine["paths.trail.known"][blind].any()
    assert not any(mine[f"allies.{slot}.sees_enemy"][blind].any() for slot in range(3))
    assert not batch.names.plane(own, "enemy")[blind].any()
    assert not batch.names.plane(own, "remembered_enemy").any()


def test_an_action_at_an_enemy_that_only_the_team_knows_of_counts_as_waiting():
    shared, own = (kq_env.Batch("skirmish", 64, vision=vision) for vision in ("team", "own"))
    shared.reset()
    for _ in range(30):
        masks = shared.step(lively(shared))[0]["action_mask"]
        withheld = masks > own.restore(shared.snapshot())["action_mask"]
        if withheld.any():
            break
    own.step(withheld.argmax(axis=-1))
    assert own.masked.any()
    assert_same(own.masked, withheld.any(axis=-1))


def test_threads_and_compiling_change_nothing():
    usual = mid_game("snowballs", 3, vision="own")[1]
    assert_same(mid_game("snowballs", 3, vision="own", threads=3)[1], usual)
    assert_same(mid_game("snowballs", 3, vision="own", compiled=False)[1], usual)
