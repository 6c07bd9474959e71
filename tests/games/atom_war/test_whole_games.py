import random
from pathlib import Path

import numpy as np
from hypothesis import given, settings, strategies as st

import balance as bl
from balance.games.atom_war import RANK_NAMES, game


@st.composite
def legal_rules(draw):
    players, decks = draw(st.integers(2, 8)), draw(st.integers(1, 4))
    return {
        "players": players,
        "decks": decks,
        "hand_size": draw(st.integers(0, 52 * decks // players)),
        "goal": draw(st.sampled_from(["fewest_casualties", "most_damage"])),
        "equal_rank_defends": draw(st.booleans()),
    }


@settings(derandomize=True, deadline=None, max_examples=20)
@given(legal_rules(), st.integers(0, 1000), st.sampled_from(["random", *game.pool]), st.sampled_from(RANK_NAMES))
def test_games_hold_the_invariant_leak_nothing_and_end(rules, seed, agent, gift):
    position = bl.Position(game, rules, agents=agent, seed=seed, gifts={1: gift})
    rng = random.Random(seed)
    for _ in range(4 * (52 * rules["decks"] + 1)):  # a card is drawn once, and launched in three steps
        game.hooks["invariant"](position.state, position.rules)
        if position.ending:
            break
        if rng.random() < 0.1:
            check_resampling(position)
        position.play(position.choice())
    assert abs(sum(position.shares) - 1) < 1e-9


def check_resampling(position):
    """A view holds no other hand, and is all that resampling needs to make a world with the same view."""
    seat, legal, seen = position.seat, position.legal, position.view(position.seat)
    assert not seen.deck.any()
    assert seen.hand.sum() == seen.hand_size[seat]
    position.state.hand[:], position.state.deck[:] = seen.hand, seen.deck
    game.hooks["resample"](position.state, position.rules, seat)
    game.hooks["invariant"](position.state, position.rules)
    assert position.legal == legal
    for name in vars(game.state):
        if not name.startswith("_"):
            assert np.array_equal(getattr(position.view(seat), name), getattr(seen, name)), name


def test_golden_playthrough():
    agents = "heuristic,counter,random,heuristic+strike-first"
    text = bl.replay(game, rules={"hand_size": 10}, agents=agents, seed=1, jit=False).text
    assert text.strip() == Path(__file__).with_name("golden.txt").read_text().strip()
