"""Rules, state and the other things that a game declares."""

import numpy as np
import pytest

import balance as bl
from balance.engine.ruleset import RuleSet
from balance.engine.state import fill_view


class Rules(bl.Rules):
    players = bl.number(2, 2, 4)
    odds = bl.fraction(0.5, 0, 1)
    gains = bl.numbers("-1-0-2", -5, 5, labels=["loss", "tie", "win"])
    units = bl.table(
        {"scout": {"cost": 1}, "tank": {"heavy": True}}, {"cost": bl.number(3, 0, 9), "heavy": bl.flag(False)}
    )
    dearest = bl.derived()


class State(bl.State):
    open_card = bl.public(bits=8)
    hands = bl.private(3, 2, bits=8, shown_to="hand_seen")
    hand_seen = bl.public(3, bits=16)
    deck = bl.hidden(2, 3, shown_to="deck_seen")
    deck_seen = bl.hidden(2, 3, bits=8)


@pytest.fixture
def game():
    game = bl.Game("toy", Rules, State)

    @game.prepare
    def prepare(r):
        r.dearest = r.units[:, 0].max()

    return game


@pytest.mark.parametrize("jit", [True, False])
def test_lists_tables_and_derived_fields_reach_game_code(game, jit):
    rules = RuleSet(
        game, {"gains.win": "-4", "gains": [1, 2, 3], "tank.cost": "7", "scout.heavy": "Yes", "odds": "1e-3"}
    )
    block = rules.block(jit)
    assert rules.changes == {"odds": 0.001, "gains": "1-2--4", "scout.heavy": True, "tank.cost": 7}
    assert (block["gains"].tolist(), block["units"].tolist(), block["dearest"]) == ([1, 2, -4], [[1, 1], [7, 1]], 7)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("players", value) for value in (1, 5, 2.5, "two", "", True, None, 10**400, "nan")),
        *(("odds", value) for value in (-0.1, "inf", "nan")),
        *(("gains", value) for value in ("1-2", "1-2-3-4", "1-2-6", 3)),
        ("gains.tie", 6),
        ("tank.heavy", "maybe"),
    ],
)
def test_a_value_out_of_range_is_refused_with_the_range(game, name, value):
    with pytest.raises(bl.BadInput, match=f"{name} can't be .* Give "):
        RuleSet(game, {name: value})


@pytest.mark.parametrize("seat", range(4))
def test_compiled_views_follow_the_declarations_as_plain_ones_do(game, seat):
    state = game.layout.twin()
    state.open_card, state.hands[:], state.deck[:] = 5, [[1, 2], [3, 4], [5, 6]], [[1, 2, 3], [4, 5, 6]]
    state.hand_seen[2], state.deck_seen[1, 2] = 0b0001, 0b1010
    view = game.layout.twin()
    fill_view(view, state, seat)
    hands = {0: [1, 2, 0, 0, 5, 6], 1: [0, 0, 3, 4, 0, 0], 2: [0, 0, 0, 0, 5, 6], 3: [0] * 6}[seat]
    assert (view.open_card, view.hands.ravel().tolist(), view.deck_seen.sum()) == (5, hands, 0)
    assert view.deck.tolist() == [[0, 0, 0], [0, 0, 6 * (seat % 2)]]

    packed = np.zeros(1, game.layout.dtype)
    for name in ("open_card", "hands", "hand_seen", "deck", "deck_seen"):
        packed[name] = getattr(state, name)
    raw, (masks, shown) = packed.view(np.uint8), game.view_tables
    masked = raw & masks[seat].view(np.uint8)[: len(raw)]
    for mask, start, stop in shown:
        masked[start:stop] |= raw[start:stop] * (raw[mask] >> seat & 1)
    for name in ("open_card", "hands", "deck", "deck_seen"):
        assert np.array_equal(masked.view(game.layout.dtype)[name][0], getattr(view, name))


def test_actions_carry_their_kind_and_arguments(game):
    game.decision("turn", ["wait"])
    launch = game.action("launch", rank=["two", "three"], count=None, target=lambda seat: f"seat {seat}")
    action = bl.act(launch, 1, 65_535, 2)
    assert (bl.kind(action), [bl.arg(action, place) for place in range(3)]) == (launch, [1, 65_535, 2])
    assert (game.action_text(0, action), game.action_text(0, 0)) == ("launch:three:65535:seat 2", "wait")
    for bad in (-1, 65_536):
        with pytest.raises(ValueError, match="65,535"):
            bl.act(launch, 0, bad)


def test_names_that_would_clash_are_refused(game):
    game.measure("fights")
    for declare in (
        lambda: game.grouping("fights", ["a"]),
        lambda: game.measure("length"),
        lambda: game.luck("agents"),
    ):
        with pytest.raises(bl.BadInput, match="already has"):
            declare()
    with pytest.raises(bl.BadInput, match="the engine uses"):
        bl.Game("toy", Rules, type("State", (bl.State,), {"score": bl.public(4)}))
    with pytest.raises(bl.BadInput, match="no value 'card'"):
        game.event("{actor} draws {card}")
