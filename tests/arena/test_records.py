from typing import NamedTuple

import numpy as np
import pytest

from kq_env.native import Record, copy_public, copy_record, flag, many, one, span, table, wipe


class Pocket(Record):
    coins = span(0, 200)
    debt = span(-300, 0)


class Walker(Record):
    secret = span(0, 9)
    pockets = many(Pocket, 2)
    height = span(0, 70_000, public=True)
    marks = span(-1, 1, 3)
    awake = flag(public=True)


class Spy(Walker):
    secret = span(0, 1000)
    hat = one(Pocket, public=True)


def test_each_field_gets_the_smallest_type_that_fits():
    kinds = {leaf.name: leaf.dtype.name for leaf in Walker.leaves()}
    expected = {"secret": "int8", "pockets.1.coins": "uint8", "pockets.0.debt": "int16", "height": "int32"}
    assert {name: kinds[name] for name in expected} == expected
    assert len(kinds) == 10


def test_python_and_numpy_see_the_same_bytes():
    array = np.zeros(3, Walker.dtype)
    walker = Walker.at(array, 1)
    walker.pockets[1].debt, walker.marks[2], array["height"][1] = -300, -1, 66_000
    assert array["pockets"]["debt"].tolist() == [[0, 0], [0, -300], [0, 0]]
    assert array["marks"][1].tolist() == [0, 0, -1]
    assert (walker.height, type(walker.height)) == (66_000, int)
    debt = next(leaf for leaf in Walker.leaves() if leaf.name == "pockets.1.debt")
    assert np.frombuffer(walker.raw, debt.dtype, 1, debt.offset) == -300


def test_values_and_indices_out_of_bounds_are_refused():
    with pytest.raises(OverflowError, match=r"Walker\.secret = 10 is outside 0\.\.9"):
        Walker().secret = 10
    for index in (-1, 2):
        with pytest.raises(IndexError):
            Walker().pockets[index]


def test_only_public_fields_are_shown_even_those_that_a_subclass_adds():
    spy, shown, copy = Spy(), Spy(), Spy()
    spy.secret, spy.height, spy.awake, spy.hat.coins, spy.pockets[0].coins, spy.marks[0] = 1000, 5, True, 7, 8, 1
    copy_public(shown, spy)
    assert (shown.height, shown.awake, shown.hat.coins) == (5, True, 7)
    assert (shown.secret, shown.pockets[0].coins, shown.marks[0]) == (0, 0, 0)
    copy_record(copy, spy)
    wipe(spy)
    assert (copy.secret, any(spy.raw)) == (1000, False)


def test_a_table_keeps_its_numbers_and_refuses_a_column_that_numpy_would_shadow():
    class Gun(NamedTuple):
        name: str
        reach: int

    class Bag(NamedTuple):
        size: int

    assert table([Gun("pistol", 3), Gun("rifle", 9)])[1].reach == 9
    with pytest.raises(TypeError, match="'size'"):
        table([Bag(1)])
