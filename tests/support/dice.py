"""Load the dice of uncompiled rules, or try every way that they can fall."""

from collections import Counter
from contextlib import contextmanager
from fractions import Fraction
from unittest import mock

from kq_env.arena import dice

LARGEST_DIE = 20  # larger draws only break ties and pick squares, and are left to chance


@contextmanager
def _drawing(face):
    honest = dice._draw

    def draw(state, sides):
        return honest(state, sides) if sides > LARGEST_DIE else face(sides) - 1

    with mock.patch.object(dice, "_draw", draw):
        yield


@contextmanager
def loaded(*faces, then=None):
    """Dice show these faces in turn, and all must be used. Later dice show `then` (or their top), if it is given."""
    waiting = list(faces)

    def face(sides):
        if not waiting:
            assert then is not None, f"a d{sides} was rolled after the last loaded face"
            return min(then, sides)
        assert waiting[0] <= sides, f"face {waiting[0]} was loaded for a d{sides}"
        return waiting.pop(0)

    with _drawing(face):
        yield
    assert not waiting, f"faces left unrolled: {waiting}"


def odds(experiment):
    """The exact chance of each result of `experiment()`, which must start from the same state every time."""
    chances, path = Counter(), []  # path: [face, sides] for each die of the current run
    depth = 0

    def face(sides):
        nonlocal depth
        if depth == len(path):
            path.append([1, sides])
        depth += 1
        return path[depth - 1][0]

    with _drawing(face):
        while True:
            depth, ways = 0, 1
            result = experiment()
            for _, sides in path:
                ways *= sides
            chances[result] += Fraction(1, ways)
            while path and path[-1][0] == path[-1][1]:
                path.pop()
            if not path:
                return chances
            path[-1][0] += 1


def mean(chances):
    return sum(result * chance for result, chance in chances.items())
