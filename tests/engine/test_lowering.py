"""Compiled indexing and ranges mean what they do in Python."""

import traceback

import numpy as np
import pytest
from numba.core.runtime import _nrt_python, rtsys

import balance as bl
from balance.engine.dual import count_bits, lowest_bit, nth_bit
from balance.engine.linking import Linker
from balance.engine.native import intrinsics, loader, machine
from balance.engine.state import CORE

PRIMES = [2, 3, 5]


def swap_in(grid, row, column):
    old = grid[row, column]
    grid[row, column] = PRIMES[column]
    return old


def lowest(mask):
    return lowest_bit(mask)


def digits(start, stop, step):
    total, last = 0, 99
    for last in range(start, stop, step):
        total = total * 7 + last
    return total * 1000 + last


def squares(count):
    made = np.zeros(count, np.int64)
    for index in range(count):
        made[index] = index * index
    return made


def sum_of_odd_squares(count):
    odd = squares(1)
    for size in range(count + 1):
        odd = squares(size)[1::2]  # a slice keeps its array alive, and lets go of the one before
    return odd.sum()


def test_arrays_that_a_game_makes_live_while_used_and_are_then_freed():
    compiled = Linker().kernel(sum_of_odd_squares, (int,), jit=True)
    _nrt_python.memsys_enable_stats()
    try:
        before = rtsys.get_allocation_stats()
        assert compiled(8) == 1 + 9 + 25 + 49
        after = rtsys.get_allocation_stats()
    finally:
        _nrt_python.memsys_disable_stats()
    assert after.alloc - before.alloc == after.free - before.free >= 10


def evens(count):
    return len([number for number in range(count) if number % 2 == 0])


def evens_in_a_helper(count):
    return evens(count)


def test_a_helper_can_use_parts_of_numbas_runtime_that_its_caller_does_not():
    assert Linker().kernel(evens_in_a_helper, (int,), jit=True)(9) == 5


def test_indices_count_from_the_end_and_raise_past_it():
    compiled = Linker().kernel(swap_in, (2, int, int), jit=True)
    for row in range(-4, 4):
        for column in range(-5, 5):
            grid, expected = np.arange(6).reshape(2, 3), np.arange(6).reshape(2, 3)
            if -2 <= row < 2 and -3 <= column < 3:
                assert compiled(grid, row, column) == swap_in(expected, row, column)
            else:
                with pytest.raises(IndexError):
                    compiled(grid, row, column)
            assert np.array_equal(grid, expected)


def test_ranges_of_any_direction():
    compiled = Linker().kernel(digits, (int, int, int), jit=True)
    for start in range(-4, 5):
        for stop in range(-4, 5):
            for step in (-3, -1, 1, 2):
                assert compiled(start, stop, step) == digits(start, stop, step)
    with pytest.raises(ValueError, match="must not be zero"):
        compiled(0, 1, 0)


def test_a_mask_lists_its_bits():
    state = CORE.twin()
    bl.allow(state, 7)
    bl.allow_each(state, 1 << 62 | 0b1001)
    assert state._legal[: state._count].tolist() == [7, 0, 3, 62]
    compiled = Linker().kernel(lowest, (int,), jit=True)
    assert [compiled(mask) for mask in (1, 12, 1 << 62)] == [0, 2, 62]


def prime_or_zero(place):
    try:
        return checked_prime(place) + PRIMES[place + 1]
    except Exception:
        return 0


def checked_prime(place):
    return PRIMES[place]


def test_an_index_out_of_bounds_can_be_caught_here_or_from_a_helper():
    compiled = Linker().kernel(prime_or_zero, (int,), jit=True)
    assert [compiled(place) for place in range(4)] == [2 + 3, 3 + 5, 0, 0]


def refuse(number):
    if number > 9:
        raise KeyError("too many", number + 1)
    if number == 0:
        raise AssertionError("none")
    return number


@pytest.mark.parametrize(
    ("number", "kind", "arguments", "line"), [(10, KeyError, ("too many", 11), 2), (0, AssertionError, ("none",), 4)]
)
def test_an_exception_keeps_its_class_its_arguments_and_its_line(number, kind, arguments, line):
    with pytest.raises(kind) as caught:
        Linker().kernel(refuse, (int,), jit=True)(number)
    assert caught.value.args == arguments
    assert traceback.extract_tb(caught.tb)[-1].lineno == refuse.__code__.co_firstlineno + line


def extremes(a, b):
    return 100 * min(a, b) + 10 * max(a, b) + int(bool(a)) + int(a > b)


def test_the_builtins_that_are_written_in_line():
    compiled = Linker().kernel(extremes, (int, int), jit=True)
    assert all(compiled(a, b) == extremes(a, b) for a in range(-2, 3) for b in range(-2, 3))


def nth(mask, place):
    return 100 * count_bits(mask) + nth_bit(mask, place)


@pytest.mark.parametrize("features", ["", "+bmi2"])
def test_a_set_bit_is_found_by_its_rank_with_or_without_an_instruction_for_it(features, monkeypatch, tmp_path):
    if features not in machine.processor()[2]:
        pytest.skip("this processor lacks it")
    monkeypatch.setenv("BALANCE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(loader, "_LOADED", {})
    monkeypatch.setattr(intrinsics, "processor", lambda: ("", "", features))
    compiled = Linker().kernel(nth, (int, int), jit=True)
    for mask in [1, 1 << 62, (1 << 62) - 1, *np.random.default_rng(0).integers(1, 1 << 62, 30).tolist()]:
        bits = [bit for bit in range(63) if mask >> bit & 1]
        expected = [100 * len(bits) + bit for bit in bits]
        assert [compiled(mask, place) for place in range(len(bits))] == expected
        assert [nth(mask, place) for place in range(len(bits))] == expected
