import threading

import pytest

from kq_env.native.threads import next_game, share_out


def games_of(taken, thread, count):
    index = next_game(taken, thread, -1, count)
    while index < count:
        yield index
        index = next_game(taken, thread, index, count)


@pytest.mark.parametrize("threads", [1, 2, 3, 16])
@pytest.mark.parametrize("count", [1, 7, 64, 1001])
def test_each_game_is_taken_once(threads, count):
    played = []
    share_out(lambda taken, thread: played.extend(games_of(taken, thread, count)), threads)
    assert sorted(played) == list(range(count))


def test_a_helper_plays_its_own_stretch_and_the_caller_takes_what_is_left():
    played, helped = {}, threading.Event()

    def kernel(taken, thread):
        if thread == 0:
            assert helped.wait(30)
        played[thread] = list(games_of(taken, thread, 100))
        helped.set()

    share_out(kernel, 2)
    assert played == {0: [*range(48), *range(92, 100)], 1: list(range(48, 92))}


def test_a_helper_s_error_reaches_the_caller_and_the_helper_lives_on():
    def kernel(taken, thread, begun):
        if thread:
            begun.set()
            raise IndexError("out of bounds")
        assert begun.wait(30)

    for _ in range(2):
        with pytest.raises(IndexError, match="out of bounds"):
            share_out(kernel, 2, threading.Event())
