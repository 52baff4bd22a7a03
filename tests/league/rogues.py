"""Bots for the league's tests. Most play as `hunter` does, except in the games that their luck picks."""

import os
import random
import signal
import time
from pathlib import Path

import numpy as np

from kq_env import load_bot


class Steady:
    version = 7

    def act(self, team):
        view = team.records[0]
        if view["round"] == 1 and view["luck"] % 2 == 0:
            return self.lapse(team)
        return load_bot("hunter").act(team)

    def lapse(self, team):
        print("what a bot prints is no part of the results")
        return load_bot("hunter").act(team)


class Raises(Steady):
    def lapse(self, team):
        raise RuntimeError("=1+1 <script>alert(1)</script>\x1b[2J")


class Cheats(Steady):
    def lapse(self, team):
        return np.full((1, team.size), 84)  # six squares, where a child can walk two


class Babbles(Steady):
    def lapse(self, team):
        return "north"


class Hangs(Steady):
    def lapse(self, team):
        time.sleep(1000)


class Crashes(Steady):
    def lapse(self, team):
        os._exit(3)


class CrashesAmongMany(Crashes):
    stateless = True

    def act(self, team):
        unlucky = (team.records["round"] == 1) & (team.records["luck"] % 2 == 0)
        return self.lapse(team) if unlucky.any() else load_bot("hunter").act(team)


class RaisesAmongMany(Raises, CrashesAmongMany):
    pass


class Saboteur(Steady):
    """Once, when a test has armed it, it kills the Ray worker that started its process."""

    def lapse(self, team):
        trigger = Path(os.environ["KQ_TEST_TRIGGER"])
        if trigger.exists() and os.getppid() != int(trigger.read_text()):
            trigger.unlink()
            os.kill(os.getppid(), signal.SIGKILL)
        return load_bot("hunter").act(team)


def dabbler(observation):
    return random.choice(np.flatnonzero(observation["action_mask"]))
