"""Love Letter and the deck-builder, against their rules."""

import re
from pathlib import Path

import pytest

import balance as bl
from balance.games.library import deck_builder, love_letter

pytestmark = pytest.mark.slow


def letter(*names, players=3):
    """The cards are drawn in order: one set aside, one for each seat, and then each turn's."""
    cards = [love_letter.CARDS[name] for name in names]
    return bl.Position("love-letter", {"players": players}, script={"cards": cards}), love_letter.CARDS


def test_the_countess_must_be_played_beside_a_king():
    position, cards = letter("guard", "king", "guard", "guard", "countess")
    assert position.legal == [cards["countess"]]


def test_a_right_guess_knocks_out_and_a_handmaid_protects():
    position, cards = letter("guard", "handmaid", "guard", "baron", "king", "priest", "guard")
    position.play(cards["handmaid"], cards["guard"])
    assert position.legal == [2]
    position.play(2)
    assert cards["guard"] not in position.legal
    position.play(cards["baron"])
    assert (list(position.live.still_in()), position.seat) == ([0, 1], 0)


def test_a_prince_on_the_princess_and_a_lost_comparison_leave_one_winner():
    position, cards = letter("guard", "prince", "princess", "baron", "king", "priest")
    position.play(cards["prince"], 1, cards["baron"], 0)
    assert position.shares == [1, 0, 0]


def test_the_heuristic_guesses_the_card_that_it_gave_away():
    cards = love_letter.CARDS
    draws = [cards[name] for name in ("guard", "king", "guard", "priest", "baron", "countess", "handmaid", "prince")]
    position = bl.Position("love-letter", {"players": 3}, agents="heuristic", script={"cards": draws})
    position.play(cards["king"], 1, cards["countess"], cards["handmaid"], cards["guard"], 1)
    assert position.choice() == cards["baron"]


def test_the_supply_for_two_is_as_printed():
    s = bl.Position("deck-builder").live
    sizes = {name: s.supply.count(deck_builder.CARDS[name]) for name in ("copper", "province", "curse", "smithy")}
    assert sizes == {"copper": 46, "province": 8, "curse": 10, "smithy": 10}
    assert (len(s.deck[1]), len(s.hand[1]), s.score[1]) == (5, 5, 3)


def test_a_throne_room_on_a_throne_room_on_attacks_asks_each_seat_in_order():
    position, cards = bl.Position("deck-builder", {"players": 3}), deck_builder.CARDS
    s, passing = position.live, deck_builder.PASS
    for seat, name in [(0, "throne_room"), (0, "militia"), (0, "witch"), (2, "moat")]:
        s.hand[seat].add(cards[name])
    position.call(deck_builder.throne_room, 0)
    position.play(cards["throne_room"], cards["militia"])
    asked = []
    while position.seat:
        asked.append((position.seat, position.decision))
        position.play(position.legal[-1])
    assert asked == [(1, "react"), (1, "discard"), (1, "discard"), (2, "react"), (1, "react"), (2, "react")]
    position.play(cards["witch"], passing, cards["moat"], passing, passing)
    assert [s.discard[seat].count(cards["curse"]) for seat in range(3)] == [0, 2, 1]
    assert (s.coins, len(s.hand[0]), position.seat, position.decision) == (4, 5 + 4, 0, "play")


def test_compiled_rules_play_the_same_games_as_the_rules_as_written():
    options = {"agents": "heuristic,random,random,random", "games": 200, "threads": 1}
    compiled, written = (bl.run("love-letter", jit=jit, **options).data for jit in (True, False))
    assert (compiled["seats"], compiled["groups"]) == (written["seats"], written["groups"])


@pytest.mark.parametrize("game", ["love-letter", "pig"])
def test_running_through_plays_the_same_game_as_stopping_at_every_question(game):
    result = bl.run(game, agents="random", games=5, threads=1).data
    lengths = [bl.replay(game, agents="random", number=number).text.split("turns: ")[1] for number in range(5)]
    assert sum(int(text.split(".")[0]) for text in lengths) == pytest.approx(5 * result["measures"]["length"]["value"])


def test_the_manuals_game_plays(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "card-games.md").read_text(encoding="utf-8")
    sheet, code, moves = re.findall(r"```(?:csv|python)\n(.*?)```", page, re.DOTALL)[:3]
    (tmp_path / "cards.csv").write_text(sheet)
    (tmp_path / "market.py").write_text(f"{code}\n{moves}")
    result = bl.run(tmp_path / "market.py", agents="random", games=10, jit=False)
    assert result.figure("length").value == 21 + 1


def test_a_games_title_heads_its_report():
    assert bl.run("cant-stop", rules={"goal": 1}, games=1, jit=False).page().title == "Can't Stop: who wins"
