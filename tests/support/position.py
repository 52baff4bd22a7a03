"""A small game drawn as text and played by name, uncompiled."""

import numpy as np

from kq_env.api.engine import PLAY, RESTART_ENDED, Engine, game_seeds
from kq_env.arena.grid import square_at, x_of, y_of
from kq_env.arena.rounds import open_step
from kq_env.interchange.narration import events_of, narrate
from kq_env.rulesets import get_ruleset
from kq_env.scenarios import Scenario


def hallway(squares):
    """A map of one row, from what is in each square: `hallway("1..2")`."""
    rail = "+---" * len(squares) + "+"
    return f"{rail}\n|{' '.join(each.center(3) for each in squares)}|\n{rail}"


class Position:
    """Each team is a list of roster entries, placed on the drawing's 1s, 2s... in reading order.

    Rosters need not be legal. `keys` are scenario keys; there is no closing fire unless they ask for it.
    """

    def __init__(self, drawing, *teams, ruleset="killquest", seed=0, **keys):
        self.ruleset = get_ruleset(ruleset)
        table = {"ruleset": ruleset, "fire": False, "teams": [{}] * len(teams), **keys}
        rosters = [[self.ruleset.roster_file.model_validate({"fighters": team})] for team in teams]
        self.scenario = Scenario("test", self.ruleset.scenario_file.model_validate(table), drawing, rosters)
        self.engine = Engine(self.scenario, 1, compiled=False)
        self.engine.seed(game_seeds(seed, 1))
        self.engine.advance(RESTART_ENDED, observe=False)
        self.game = self.engine.game()
        self.world = self.game.world
        self.names = self.scenario.names(self.game)
        self.events = []  # of every step so far

    def seat(self, name):
        return self.names.index(name)

    def __getitem__(self, name):
        """A fighter's true record. After changing it, call `refresh`."""
        return self.world.fighters[self.seat(name)]

    def where(self, name):
        return x_of(self[name].square), y_of(self[name].square)

    def square(self, x, y):
        return self.world.squares[square_at(x, y)]

    def view(self, name):
        return self.game.views[self[name].team]

    def refresh(self):
        self.game.stirred = True
        open_step(self.game)

    def legal(self, name):
        mask = self._observations(name)["action_mask"]
        return {self.ruleset.actions.names[action] for action in np.flatnonzero(mask)}

    def observe(self, name):
        """The `observation` vector, by field name."""
        return dict(zip(self.ruleset.fields, self._observations(name)["observation"].tolist(), strict=True))

    def _observations(self, name):
        return {key: value[0, self.seat(name)] for key, value in self.engine.advance(0).observations.items()}

    def play(self, **declared):
        """Play one step. Those not named wait; an action that is not legal fails the test."""
        actions = np.zeros((1, len(self.names)), np.int64)
        for name, action in declared.items():
            actions[0, self.seat(name)] = self.ruleset.actions.names.index(action)
        self.frame = self.engine.advance(PLAY, actions, observe=False)
        refused = [name for name, masked in zip(self.names, self.frame.flags[1, 0], strict=True) if masked]
        assert not refused, f"not legal for {refused}: {declared}"
        self.events += events_of(self.ruleset, self.game)
        return self

    def happened(self, kind):
        return [event for event in self.events if event["kind"] == kind]

    def story(self):
        return narrate(self.ruleset, self.events, self.names)

    def save(self):
        """A function that puts the game back as it is now, for `odds`."""
        saved, told = bytes(self.game.raw), len(self.events)

        def restore():
            self.game.raw[:] = saved
            del self.events[told:]

        return restore
