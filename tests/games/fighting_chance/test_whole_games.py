import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import balance as bl
from balance.games.fighting_chance import DRAW_LUCK, EVENT_LUCK, game
from balance.games.fighting_chance.rules import CARD_NAMES, EVENT_NAMES

FIELDS = [name for name in vars(game.state) if not name.startswith("_")]
AGENTS = ["random", *game.pool, "heuristic+bluffer+drafter+wall-saver", "aggressor"]


@st.composite
def legal_rules(draw):
    rules = {f"{name}_cards": draw(st.integers(0, 12)) for name in CARD_NAMES}
    rules |= {f"{name}_events": draw(st.integers(int(name == "swap"), 3)) for name in EVENT_NAMES}
    rules |= {name: draw(st.integers(1, 4)) for name in ("start_civilians", "revive_civilians", "draft")}
    rules |= {name: draw(st.booleans()) for name in ("keep_cards", "rotate_start", "open_events", "wall_optional")}
    rules |= {name: draw(st.booleans()) for name in ("bluffing", "simultaneous_draw")}
    rules |= {"players": draw(st.integers(2, 6)), "start_food": draw(st.integers(0, 3))}
    rules["food_cards"] += rules["players"] * rules["start_food"]
    rules["split_phases"] = rules["bluffing"] or rules["simultaneous_draw"] or draw(st.booleans())
    return rules | {"event_target": draw(st.sampled_from(["rank", "drawer"]))}


@settings(derandomize=True, deadline=None, max_examples=80)
@given(legal_rules(), st.integers(0, 1000), st.sampled_from(AGENTS), st.sampled_from(game.gift_names))
def test_games_hold_the_invariant_leak_nothing_and_end(rules, seed, agent, gift):
    position = bl.Position(game, rules, agents=agent, seed=seed, gifts={1: gift})
    rng = random.Random(seed)
    for _ in range(position.rules.rounds * (4 * rules["players"] + 1) + 1):  # four decisions a player, and a swap
        game.hooks["invariant"](position.state, position.rules)
        if position.ending:
            break
        if rng.random() < 0.2:
            check_resampling(position, rng.randrange(rules["players"]))
        position.play(position.choice())
    assert sum(position.shares) == pytest.approx(1)


def check_resampling(position, seat):
    """A view holds no other seat's cards, and is all that resampling needs to make a world with the same view."""
    legal, seen = position.legal, position.view(seat)
    assert not seen.deck.any()
    for cards in (seen.hand, seen.offer, seen.committed):
        assert not np.delete(cards, seat, axis=0).any()
    for name in FIELDS:
        setattr(position.state, name, getattr(position.view(seat), name))
    game.hooks["resample"](position.state, position.rules, seat)
    game.hooks["invariant"](position.state, position.rules)
    assert seat != position.seat or position.legal == legal
    for name in FIELDS:
        assert np.array_equal(getattr(position.view(seat), name), getattr(seen, name)), name


def luck_in(seed, script):
    """The cards and the events that are drawn in a game where nobody attacks or goes out."""
    position = bl.Position(game, {"start_civilians": 30}, seed=seed, script=script)
    while not position.ending:
        position.play(position.legal[0])
    draws = [line for line in position.story if " draws " in line]
    return sorted(line for line in draws if "event" not in line), [
        line.split()[-1] for line in draws if "event" in line
    ]


def test_draws_and_events_are_separate_luck():
    cards, events = luck_in(3, {})
    other_cards, same_events = luck_in(3, {DRAW_LUCK: [3, 3, 3, 2, 2, 2]})
    assert same_events == events
    assert other_cards != cards
    calm = {f"{name}_events": 0 for name in EVENT_NAMES} | {"calm_events": 2, "aid_events": 2, "start_civilians": 30}
    hands = []
    for order in ([2, 2, 5, 5], [5, 5, 2, 2]):
        position = bl.Position(game, calm, script={EVENT_LUCK: order})
        while not position.ending:
            position.play(position.legal[0])
        hands.append(position.state.hand.tolist())
    assert hands[0] == hands[1]


def test_golden_playthrough():
    text = bl.replay(game, agents="heuristic,heuristic+aggressor,random,heuristic+revenge", seed=1, jit=False).text
    assert text.strip() == Path(__file__).with_name("golden.txt").read_text().strip()


@pytest.mark.parametrize("bluffing", [False, True])
def test_a_long_game_of_empty_hands_can_be_told(bluffing):
    rules = {"players": 6, "start_food": 0, "soldier_cards": 0, "wall_cards": 0, "monk_cards": 0, "swap_events": 0}
    rules |= {"calm_events": 30, "reverse_events": 30, "bluffing": bluffing}
    assert bl.replay(game, rules=rules, agents="random", jit=False).text.count(", so far:") == 30 + 30 + 3 * 2
