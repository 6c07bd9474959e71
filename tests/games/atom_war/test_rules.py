import pytest

import balance as bl
from balance.games.atom_war import ACE, DECK, RANK_NAMES, declarations as d


@pytest.mark.parametrize(("players", "hand_size", "decks", "left"), [(4, 5, 1, 32), (2, 0, 1, 52), (8, 26, 4, 0)])
def test_the_deal(players, hand_size, decks, left):
    position = bl.Position("atom-war", {"players": players, "hand_size": hand_size, "decks": decks})
    assert position.state.hand.sum(axis=1).tolist() == [hand_size] * players + [0] * (8 - players)
    assert (position.state.deck_size, position.seat, position.decision) == (left, 0, "play")


def test_the_deal_must_fit_the_deck():
    with pytest.raises(bl.BadInput, match="Lower hand_size to 13"):
        bl.Position("atom-war", {"hand_size": 14})


def test_a_turn_is_a_draw_or_any_part_of_a_set(table, says):
    assert says(table("4 8 8 queen queen queen", "")) == [
        "draw", "launch:4:1", "launch:8:1", "launch:8:2", "launch:queen:1", "launch:queen:2", "launch:queen:3"
    ]  # fmt: skip
    assert says(table("", "2")) == ["draw"]
    assert says(table("7", "2", deck="")) == ["launch:7:1"]


def test_drawing_passes_the_turn_to_the_left(table, play):
    position = table("", "", "")
    position.script(DECK, ACE)
    play(position, "draw")
    assert (position.state.hand[0, ACE], position.state.deck_size, position.seat) == (1, 51, 1)
    assert position.view(1).hand.sum() == 0
    play(position, "draw", "draw")
    assert (position.seat, position.state.round, position.state.length) == (0, 2, 4)


def test_any_other_player_is_a_target(table, play, says):
    assert says(play(table("", "5", "", ""), "draw", "launch:5:1")) == ["0", "2", "3"]


@pytest.mark.parametrize(
    ("attack", "count", "hand", "defences"),
    [
        ("6", 1, "4", ["4"]),  # the rulebook's four examples
        ("9", 2, "4 4", ["4"]),
        ("2", 3, "ace ace ace", ["ace"]),
        ("ace", 2, "2 2 king king ace ace", ["2", "king", "ace"]),
        ("6", 1, "6 7 king", []),  # not the same rank, nor a higher one
        ("9", 2, "3 4", []),  # the cards must match
        ("9", 3, "4 4", []),  # no partial defence
    ],
)
def test_what_defends(table, play, says, attack, count, hand, defences):
    position = play(table(f"{attack} " * count, hand), f"launch:{attack}:{count}", "1")
    assert says(position) == ["bleed", *(f"defend:{rank}" for rank in defences)]


def test_equal_rank_defends(table, play, says):
    position = play(table("6", "5 6 7", equal_rank_defends=True), "launch:6:1", "1")
    assert says(position) == ["bleed", "defend:5", "defend:6"]


def test_a_defence_costs_as_many_cards_and_not_a_turn(table, play):
    position = play(table("9 9", "", "ace ace ace"), "launch:9:2", "2", "defend:ace")
    s = position.state
    assert (s.hand_size[:3].tolist(), s.discarded, s.score.sum(), position.seat) == ([0, 0, 1], 4, 0, 1)
    assert [position.tallied(m) for m in (d.ATTACKS, d.STOPPED, d.ACES_DEFENDING, d.ACES_LAUNCHED)] == [1, 1, 2, 0]


@pytest.mark.parametrize(
    ("goal", "scores", "shares"),
    [("fewest_casualties", [0, 2, 0], [0.5, 0, 0.5]), ("most_damage", [2, 0, 0], [1, 0, 0])],
)
def test_bleeding_and_the_goal(table, play, goal, scores, shares):
    position = play(table("king king", "2 2", "3", deck="", goal=goal), "launch:king:2", "1", "bleed")
    assert (position.state.score[:3].tolist(), position.shares, position.state.length) == (scores, shares, 1)
    assert [position.tallied(m) for m in (d.CASUALTIES, d.LANDED[11], d.SHARED_WINS)] == [2, 1, shares[0] < 1]
    assert position.marks(d.FIRST_STRIKE, 1) == {"target": 1}
    assert position.marks(d.LAST_HAND, 0) == {"empty": 1}


def test_the_game_ends_only_with_both_an_empty_deck_and_an_empty_hand(table, play):
    position = play(table("5", "6", deck="7"), "launch:5:1", "1", "bleed")
    assert position.ending is None
    assert play(position, "draw").shares == [1, 0]
    assert play(table("5", "6", deck="7"), "draw").ending is None


def test_a_defender_can_end_the_game(table, play):
    assert play(table("5 6", "4", deck=""), "launch:5:1", "1", "defend:4").shares == [0.5, 0.5]


def test_a_gift_leaves_the_deal_alone():
    plain, gifted = bl.Position("atom-war").state, bl.Position("atom-war", gifts={2: "ace"}).state
    extra = gifted.hand - plain.hand
    assert extra[2, ACE] == abs(extra).sum() == 1
    assert (gifted.deck == plain.deck).all()


def test_the_first_player_to_lead_alone_is_marked_once(table, play):
    position = play(table("5 6", "7 8", "9 10"), "launch:5:1", "1", "bleed")
    assert not any(position.marks(d.FIRST_LEAD, seat) for seat in range(3))
    play(position, "launch:7:1", "0", "bleed", "launch:9:1", "0", "bleed")
    assert [bool(position.marks(d.FIRST_LEAD, seat)) for seat in range(3)] == [False, False, True]


def test_a_position_can_jump_to_a_defence(table, says):
    position = table("5", "2 9", "3")
    position.state.rank, position.state.missiles = RANK_NAMES.index("7"), 1
    position.ask(1, d.DEFEND)
    assert says(position) == ["bleed", "defend:2"]
    position.play(d.BLEED)
    assert (position.state.casualties[1], position.seat, position.decision) == (1, 1, "play")


def test_restocking_is_counted_only_while_the_deck_lasts(table, play):
    position = play(table("5 6", "7 8", deck="9"), "launch:5:1", "1", "bleed", "draw", "launch:6:1", "1", "bleed")
    assert position.tallied(d.RESTOCKED) == 1
    assert position.tallied(d.UNHURT) == 1  # the attacker, who has run out
