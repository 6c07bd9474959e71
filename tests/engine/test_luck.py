from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chisquare

import balance as bl
from balance.engine.dual import mix
from balance.engine.luck import GOLDEN, below
from balance.engine.state import CORE


def test_the_generator_is_splitmix64():
    published = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]  # its first outputs from seed 0
    assert [mix(GOLDEN * step) % 2**64 for step in (1, 2, 3)] == published


def test_a_bound_that_divides_the_word_unevenly_is_still_uniform():
    # Without rejection, 3 * 2**29 outcomes would fall on the residues of 3 in the ratio 3:3:2.
    stream = np.zeros(1, np.int64)
    residues = Counter(below(stream, 0, 3 << 29) % 3 for _ in range(6000))
    assert chisquare(list(residues.values())).pvalue > 0.001


def test_draws_follow_the_counts_and_use_the_pile_up():
    state, firsts = CORE.twin(), Counter()
    for _ in range(1500):
        pile = np.array([1, 0, 3, 2])
        cards = [bl.draw(state, 0, pile) for _ in range(6)]
        assert sorted(cards) == [0, 2, 2, 2, 3, 3]
        firsts[cards[0]] += 1
    assert chisquare([firsts[0], firsts[2], firsts[3]], [250, 750, 500]).pvalue > 0.001
    with pytest.raises(ValueError, match="at least one outcome"):
        bl.draw(state, 0, pile)


def test_every_order_of_a_shuffle_is_equally_likely():
    state, orders = CORE.twin(), Counter()
    for _ in range(3000):
        cards = np.arange(4)
        bl.shuffle(state, 0, cards, 3)
        orders[tuple(cards)] += 1
    assert set(orders) == {(*order, 3) for order in permutations(range(3))}
    assert chisquare(list(orders.values())).pvalue > 0.001


def test_an_address_gives_the_same_luck_whatever_was_drawn_before():
    def drawn(before, *address):
        state = CORE.twin()
        for _ in range(before):
            bl.randint(state, 0, 6)
        bl.seek(state, 0, *address)
        return [bl.randint(state, 0, 1000) for _ in range(4)]

    assert drawn(0, 2, 1) == drawn(5, 2, 1) != drawn(0, 1, 2)
