"""Compiled rules do what Python does: by the short cuts, beyond them, and in records of any fitted size."""

import pickle
from types import SimpleNamespace

import numba
import numpy as np
import pytest

from kq_env.native import Kernel, Record, copy_record, many, one, rule, span


class Shelf(Record):
    elastic = ("jars", "tins")

    label: int = span(-100, 100)
    jars = span(0, 255, 200)
    tins = span(-1000, 1000, 300)


class Larder(Record):
    elastic = ("shelves", "sacks")

    top: Shelf = one(Shelf)
    shelves = many(Shelf, 4)
    sacks = span(0, 9, 100)
    total: int = span(-(2**40), 2**40)


PROGRAM = SimpleNamespace(name="larder", game=Larder, answers={}, sources=[])
SIZES = [{}, {"jars": 3, "tins": 70, "shelves": 2, "sacks": 5}, {"jars": 130, "shelves": 3, "sacks": 10_000}]


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KQ_CACHE_DIR", str(tmp_path))


def stock(larders):
    for index in range(len(larders)):
        larder = larders[index]
        larder.top.label = -index
        for jar in range(len(larder.top.jars)):
            larder.top.jars[jar] = 255 - jar
        for tin in range(len(larder.top.tins)):
            larder.top.tins[tin] = max(-5, min(larder.top.label - tin, larder.top.jars[0], 7))
        for shelf in range(len(larder.shelves)):
            copy_record(larder.shelves[shelf], larder.top)
            larder.shelves[shelf].tins[1] = shelf
        larder.sacks[len(larder.sacks) - 1] = 9
        for shelf in larder.shelves:
            for tin in shelf.tins:
                larder.total += tin


def test_one_compiled_kernel_serves_every_size():
    kernel = Kernel(stock, PROGRAM, True)
    for counts in SIZES:
        compiled, plain = (Larder.fitted(counts).array(3) for _ in range(2))
        kernel.run(compiled)
        Kernel(stock, PROGRAM, False).run(plain)
        assert compiled.tobytes() == plain.tobytes()
        assert (compiled["total"] == compiled["shelves"]["tins"].sum((1, 2))).all() and compiled["total"].all()
    with pytest.raises(TypeError):
        kernel.run(Shelf.array(3))


def test_a_fitted_record_is_smaller_and_is_still_known_after_a_pickle():
    larders = Larder.fitted(SIZES[1]).array(2)
    assert larders.itemsize < Larder.dtype.itemsize / 4
    larders["shelves"]["tins"][1, 1, 69] = -7
    larder = Larder.at(pickle.loads(pickle.dumps(larders)), 1)
    assert (len(larder.shelves), len(larder.shelves[1].tins), larder.shelves[1].tins[69]) == (2, 70, -7)
    assert bytes(Larder.fitted(SIZES[1])().raw) == larders[:1].view(np.uint8).tobytes()


@numba.njit
def _last_tin(shelf):
    return shelf.tins[-1]


@rule
def _unusual(shelf: Shelf) -> int:
    def twice(number):
        return 2 * number

    for tin in range(0, len(shelf.tins), shelf.label + 1):
        shelf.tins[tin] = 4
    return twice(_last_tin(shelf))


@rule
def _usual(larder: Larder) -> None:
    larder.total = _unusual(larder.shelves[1])


def rummage(larders):
    _usual(larders[0])


def test_a_rule_may_use_more_of_numba_than_the_short_cuts_cover():
    kernel, larders = Kernel(rummage, PROGRAM, True), Larder.fitted(SIZES[1]).array(1)
    kernel.run(larders)
    assert (larders["total"][0], larders["shelves"]["tins"].sum()) == (8, 4 * 70)
    larders["shelves"]["label"] = -1
    with pytest.raises(ValueError, match="must not be zero"):
        kernel.run(larders)
