"""Offers, counter-offers and lies."""

import balance as bl
from balance.games.fallout_war import declarations as d
from balance.games.fallout_war.cards import FOOD_1, FOOD_2, FOOD_3, MONUMENT, SPOILED, WEAPON_1, WEAPON_2, WEAPON_3


def card(face):
    return bl.act(d.CARD, face)


def people(count):
    return bl.act(d.SURVIVORS, count)


def partner(seat):
    return bl.act(d.TRADE, seat)


def test_trading_runs_from_the_lowest_bidder_and_fighting_from_the_highest(stage):
    p, turns = stage(piles="0-0-0-0"), []
    p.play(2, 3, 0, 1, 0, 1, 2, 3)
    while p.state.round == 1:
        turns.append(p.asked)
        p.play(d.PASS)
    assert turns == [(seat, "partner") for seat in (2, 3, 0, 1)] + [(seat, "threaten") for seat in (1, 2, 3, 0)]


def test_the_first_among_equal_bidders_is_drawn(stage):
    p = stage(script={d.TURN_ORDER: [2]})
    p.play(5, 0, 0, 0, 0)
    assert p.asked == (3, "partner")


def test_trading_can_be_left_out(stage):
    p = stage(trading=False)
    p.play(0, 0, 0, 0)
    assert p.decision == "threaten"


def test_both_sides_need_an_item(stage):
    p = stage([[], [FOOD_1]], [5, 0, 0, 1])
    assert p.turn(0, d.PARTNER).legal == [d.PASS, partner(1), partner(3)]
    assert p.turn(2, d.PARTNER).legal == [d.PASS]


def test_items_are_survivors_up_to_the_limit_and_faces_of_a_colour_held(stage):
    p = stage([[WEAPON_1], [MONUMENT]], [10, 1], trade_limit=2).turn(0, d.PARTNER)
    p.play(partner(1))
    assert p.legal == [people(1), people(2), card(WEAPON_1), card(WEAPON_2), card(WEAPON_3)]
    p.play(people(2))
    assert p.legal == [people(1), card(MONUMENT)]


def test_the_rulebooks_lie_of_a_one_weapon_for_a_three(stage):
    p = stage([[WEAPON_1, WEAPON_3]]).turn(0, d.PARTNER)
    p.play(partner(2), card(WEAPON_3), people(3), d.ACCEPT)
    assert p.legal == [WEAPON_1, WEAPON_3]
    p.play(WEAPON_1)
    assert (p.hand(2), p.survivors, p.tallied(d.LIES), p.asked) == ([WEAPON_1], [13, 10, 7, 10], 1, (1, "partner"))


def test_both_deliveries_are_chosen_before_the_exchange(stage):
    p = stage([[FOOD_1], [FOOD_3]]).turn(0, d.PARTNER)
    p.play(partner(1), card(FOOD_1), card(FOOD_3), d.ACCEPT, FOOD_1)
    assert (p.legal, p.view(1).sealed.any()) == ([FOOD_3], False)
    p.play(FOOD_3)
    assert (p.hand(0), p.hand(1), p.tallied(d.LIES)) == ([FOOD_3], [FOOD_1], 0)


def test_a_counter_swaps_the_sides_while_any_remain(stage):
    p = stage().turn(0, d.PARTNER)
    p.play(partner(2), people(1), people(3), d.COUNTER)
    assert p.asked == (2, "offer")
    p.play(people(1), people(2))
    assert (p.seat, p.legal) == (0, [d.ACCEPT, d.REFUSE])
    p.play(d.ACCEPT)
    assert (p.survivors, p.asked) == ([9, 10, 11, 10], (1, "partner"))
    q = stage(counter_offers=0).turn(0, d.PARTNER)
    q.play(partner(2), people(1), people(3))
    assert q.legal == [d.ACCEPT, d.REFUSE]


def test_without_lying_only_faces_in_hand_are_offered_or_accepted(stage):
    p = stage([[WEAPON_2], [FOOD_1]], [0, 0], lying=False).turn(0, d.PARTNER)
    p.play(partner(1))
    assert p.legal == [card(WEAPON_2)]
    p.play(card(WEAPON_2))
    assert p.legal == [card(FOOD_1), card(FOOD_2), card(FOOD_3)]
    p.play(card(FOOD_3))
    assert p.legal == [d.REFUSE, d.COUNTER]
    p.play(d.COUNTER, card(FOOD_1), card(WEAPON_2), d.ACCEPT)
    assert (p.hand(0), p.hand(1)) == ([FOOD_1], [WEAPON_2])


def test_spoiled_food_can_be_delivered_but_not_promised(stage):
    p = stage([[SPOILED]], [0]).turn(0, d.PARTNER)
    p.play(partner(1), card(FOOD_3), people(2), d.ACCEPT, SPOILED)
    assert p.hand(1) == [SPOILED]
    q = stage([[SPOILED]], [0], lying=False)
    assert q.turn(0, d.PARTNER).legal == [d.PASS]
    q.turn(1, d.PARTNER).play(partner(0), people(1), card(FOOD_1))
    assert q.legal == [d.REFUSE]


def test_trading_away_the_last_survivor_eliminates(stage):
    p = stage([[], [MONUMENT]], [2], eliminate_at_zero=True).turn(0, d.PARTNER)
    p.play(partner(1), people(2), card(MONUMENT), d.ACCEPT, MONUMENT)
    assert (p.state.playing, p.hand(0)) == (0b1110, [])
