"""Every kind of action and event turns up in play, through the public actions."""

import numpy as np

from kq_env import Batch
from kq_env.interchange.narration import events_of, narrate
from kq_env.testing import InvariantChecker
from support.dice import loaded
from support.killquest import RULES, Zone, ann, bazaar, bob, row, who

ACTIONS = RULES.actions
VERBS = np.array(ACTIONS.verbs)


class Dabbler:
    """Chooses among the legal actions at random, favouring the kinds that it has tried least."""

    def __init__(self):
        self.rng, self.tried = np.random.default_rng(0), np.zeros(len(ACTIONS), np.int64)

    def __call__(self, masks):
        weights = 1 / np.sqrt(self.tried[VERBS] + 30) / np.bincount(VERBS)[VERBS]
        weights[ACTIONS.verbs[1] == VERBS] = 0.002  # keep moving, or little would be found
        ladder = np.cumsum(masks * weights, -1)
        actions = (ladder < ladder[..., -1:] * self.rng.random((*masks.shape[:2], 1))).sum(-1)
        self.tried += np.bincount(VERBS[actions].ravel(), minlength=len(ACTIONS))
        return actions


def tally(batch, actions, seen):
    """Play a step, and note the kinds of action accepted and of event that followed. Each new event is narrated."""
    observations = batch.step(actions)[0]
    assert not batch.masked.any()
    seen.update(ACTIONS.verb_names[verb] for verb in np.unique(VERBS[actions]))
    counts = batch.engine.games["event_count"]
    games, places = np.nonzero(np.arange(counts.max()) < counts[:, None])
    kinds, firsts = np.unique(batch.engine.games["events"]["kind"][games, places], return_index=True)
    for kind, game in zip(kinds, games[firsts], strict=True):
        if (name := f"event {RULES.events[kind].name}") not in seen:
            assert narrate(RULES, events_of(RULES, batch.engine.game(game)), batch.agents)
            seen.add(name)
    return observations


def heist(seen):
    """The rarest: Ann falls in a pit and is hauled out, picks the safe and the door, and leaves with the treasure."""
    team = [ann("lockpicks", iq=6, dex=20, str=10), who("Cat", "rope", iq=6)]
    zone = Zone(row("D     v   p   1   2 |"), team, bob(iq=6))
    batch = Batch(zone.scenario, games=1, compiled=False)
    rounds = [
        ("move_w1", "wait", "haul_ally_0"),
        ("move_w1", "wait", "wait"),
        ("wait", "unlock_safe", "wait"),
        ("wait", "take_treasure", "wait"),
        ("move_w1", "wait", "wait"),
        ("wait", "unlock_west", "wait"),
        ("wait", "exit", "wait"),
    ]
    with loaded(then=1):
        batch.reset()
        for move, deed, helping in rounds:
            for step in ((move, "wait", "wait"), (deed, helping, "wait")):
                tally(batch, np.array([[ACTIONS.names.index(name) for name in step]]), seen)


def vigil(seen):
    """Only a scenario with the task `hold` counts rounds on a square."""
    zone = Zone("1!2", objective={"task": "hold"}).move(Ann="move_e1")
    seen.update(f"event {event['kind']}" for event in zone.rounds(1).events)
    assert zone.story()


def test_every_kind_of_action_and_event_is_seen_in_play():
    wanted = {*ACTIONS.verb_names.values(), *(f"event {kind.name}" for kind in RULES.events)}
    batch, choose, seen = Batch(bazaar(), games=128), Dabbler(), set()
    observations = batch.reset()
    heist(seen)
    vigil(seen)
    for _ in range(300):
        observations = tally(batch, choose(observations["action_mask"]), seen)
    assert sorted(wanted - seen) == []


def test_such_play_breaks_no_invariant():
    checker, choose = InvariantChecker(bazaar()), Dabbler()
    while checker.played.steps < 20_000:
        checker.step(choose(checker.frame.observations["action_mask"]))
    assert checker.played.games > 64


def test_such_play_is_the_same_uncompiled():
    scenario, choose = bazaar(), Dabbler()
    fast, slow = (Batch(scenario, games=1, compiled=compiled) for compiled in (True, False))
    observations = fast.reset()
    np.testing.assert_equal(slow.reset(), observations)
    for _ in range(300):
        actions = choose(observations["action_mask"])
        observations, *results = fast.step(actions)
        np.testing.assert_equal(slow.step(actions), (observations, *results))
