"""Food, monuments, and who wins."""

import pytest

from balance.games.fallout_war import declarations as d
from balance.games.fallout_war.cards import BUNKER, FOOD_1, FOOD_2, FOOD_3, IRRIGATION, MONUMENT, SPOILED, WEAPON_1


@pytest.mark.parametrize(
    ("rules", "gain", "kept"), [({}, 5, 2), ({"monument_income": 3}, 7, 2), ({"discard_hands": True}, 5, 1)]
)
def test_food_is_redeemed_and_monuments_pay(stage, rules, gain, kept):
    p = stage([[FOOD_1, FOOD_3, WEAPON_1, MONUMENT]], **rules).finish_round()
    assert (p.survivors[0], p.hand(0), p.state.round) == (10 + gain, [WEAPON_1, MONUMENT][-kept:], 2)


@pytest.mark.parametrize(
    ("choices", "factor", "gain"),
    [([d.STOP], 2, 5), ([d.PLAY, d.STOP], 2, 8), ([d.PLAY] * 2, 2, 10), ([d.PLAY] * 2, 3, 15)],
)
def test_irrigation_doubles_the_highest_card_once(stage, choices, factor, gain):
    p = stage([[FOOD_2, FOOD_3, *[IRRIGATION] * 3]], irrigation_factor=factor).finish_round(*choices)
    assert (p.survivors[0], len(p.hand(0))) == (10 + gain, 3 - sum(choices))


def test_other_technology_cannot_irrigate(stage):
    assert stage([[FOOD_1, BUNKER]]).finish_round().legal == [d.STOP]


def test_hunger_comes_after_income_and_any_food_averts_it(stage):
    p = stage([[SPOILED], [FOOD_1, IRRIGATION], [MONUMENT]], [1, 1, 1, 5], hunger=3).finish_round(d.PLAY)
    assert p.survivors == [1, 3, 0, 2]


@pytest.mark.parametrize(("rounds", "after"), [(3, [5, 5, 4, 9]), (1, [2, 2, 4, 9])])
def test_catch_up_in_every_round_but_the_last(stage, rounds, after):
    assert stage(survivors=[2, 2, 4, 9], catch_up=3, rounds=rounds).finish_round().survivors == after


def test_starving_eliminates(stage):
    p = stage(survivors=[2], hunger=2, eliminate_at_zero=True).finish_round()
    assert (p.state.playing, p.asked) == (0b1110, (1, "bid"))


def test_ranks_after_a_round_are_shared_by_ties(stage):
    p = stage(survivors=[2, 2, 4, 9]).finish_round()
    assert [p.marks(d.RANK_AFTER_1, seat) for seat in (0, 3)] == [{"3": 0.5, "4": 0.5}, {"1": 1}]


@pytest.mark.parametrize(
    ("monuments", "bonus", "gains"),
    [
        ([2, 1, 0, 0], 6, [6, 0, 0, 0]),
        ([1, 2, 2, 0], 6, [0, 3, 3, 0]),
        ([1, 1, 1, 0], 6, [2, 2, 2, 0]),
        ([1, 1, 1, 1], 6, [1, 1, 1, 1]),
        ([0, 0, 0, 0], 6, [0, 0, 0, 0]),
        ([1, 1, 0, 0], 9, [4, 4, 0, 0]),
    ],
)
def test_the_monument_bonus_and_shared_wins(stage, monuments, bonus, gains):
    p = stage([[MONUMENT] * n for n in monuments], rounds=1, monument_income=0, monument_bonus=bonus).finish_round()
    assert p.survivors == [10 + gain for gain in gains]
    assert p.shares == pytest.approx([(gain == max(gains)) / gains.count(max(gains)) for gain in gains])
