"""Legal plays, table talk, hidden cards and the end of the game."""

import pytest

import balance as bl
from balance.games import saratoga_sabotage as ss
from balance.games.saratoga_sabotage import declarations as d
from balance.games.saratoga_sabotage.resampling import resample

UNAIMED = {"head_west", "get_supplies", "circle_wagons", "block_bullets", "block_raid"}


def aimed(kinds, seats):
    return {f"{kind}:{seat}" for kind in kinds.split() for seat in seats}


@pytest.mark.parametrize("players", [4, 5, 6])
def test_every_play_is_open_at_first(table, players):
    position = table(players=players).go("head_west")
    assert position.options == UNAIMED | aimed("convoy sabotage raid reflect", {*range(players)} - {1})
    assert len(position.legal) == 5 + 4 * (players - 1)


def test_convoys_and_attacks_need_a_supply(table):
    assert table(supplies=[0]).options == UNAIMED | aimed("reflect", [1, 2, 3])


@pytest.mark.parametrize(
    ("first", "unaimed", "kinds", "seats"),
    [
        ("head_west", "block_bullets block_raid", "sabotage raid reflect", [1, 2, 3]),
        ("convoy:1", "get_supplies circle_wagons block_bullets block_raid", "sabotage raid reflect", [2, 3]),
        ("get_supplies", "block_raid", "convoy raid reflect", [1, 2, 3]),
        ("sabotage:2", "head_west circle_wagons block_raid", "convoy raid reflect", [1, 3]),
        ("raid:3", "head_west get_supplies circle_wagons block_bullets", "convoy sabotage reflect", [1, 2]),
        ("circle_wagons", "", "convoy sabotage raid", [1, 2, 3]),
        ("block_bullets", "head_west", "convoy raid", [1, 2, 3]),
        ("block_raid", "head_west get_supplies", "convoy sabotage", [1, 2, 3]),
        ("reflect:1", "head_west get_supplies", "convoy sabotage raid", [2, 3]),
    ],
)
def test_turn_one_locks_its_two_cards_for_the_round(table, first, unaimed, kinds, seats):
    position = table().turn(first)
    assert position.options == {*unaimed.split()} | aimed(kinds, seats)
    assert len(position.turn(min(position.options)).legal) == 17


def test_without_lockout_every_card_comes_back(table):
    assert len(table(card_lockout=False).turn("head_west").legal) == 17


def test_a_player_with_no_play_passes(table):
    position = table(supplies=[0]).turn("circle_wagons")
    assert position.options == {"pass"}
    assert position.turn("pass").progress[0] == 4


def test_talk_starts_one_seat_further_on_each_turn(table):
    position = table(talk=True, players=5)
    for first in (0, 1, 2, 3, 4, 0):
        for step in range(5):
            assert (position.decision, position.seat) == ("announce", (first + step) % 5)
            position.go("say_nothing")
        assert (position.decision, position.seat) == ("play", 0)
        position.turn("")


def test_any_announcement_is_allowed_and_binds_nobody(table):
    position = table(talk=True, supplies=[0])
    assert position.options == {"say_nothing"} | aimed("offer_convoy call_raid", [1, 2, 3])
    assert len(position.go("offer_convoy:1 offer_convoy:0 say_nothing say_nothing head_west").legal) == 17


@pytest.mark.parametrize(
    ("talk", "plays", "kept", "broken"),
    [
        ("offer_convoy:1 offer_convoy:0 offer_convoy:0 call_raid:0", "convoy:1 convoy:2", [1, 0, 0, 0], [0, 1, 0, 0]),
        ("call_raid:3 call_raid:3 call_raid:3 call_raid:0", "raid:3 raid:3 sabotage:3", [1, 1, 0, 0], [0, 0, 1, 0]),
    ],
)
def test_only_an_answered_announcement_is_a_promise(table, talk, plays, kept, broken):
    position = table(talk=True).go(talk).turn(plays)
    assert (position.state.kept[:4].tolist(), position.state.broken[:4].tolist()) == (kept, broken)
    assert position.tallied(d.WORD_KEPT) == sum(kept)


def test_plays_stay_hidden_until_all_are_in(table):
    one, other = table().go("sabotage:2 convoy:3"), table().go("head_west block_raid")
    assert one.story == other.story
    for name in [*ss.State.__annotations__, "score"]:
        assert str(getattr(one.view(2), name)) == str(getattr(other.view(2), name)), name


def test_resampling_guesses_every_legal_play_and_keeps_its_own(table):
    position = table(supplies=[0]).turn("head_west get_supplies")
    position.go("block_raid raid:3")
    guesses = set()
    for _ in range(80):
        resample(position.state, position.rules, 1)
        guesses.add((position.state.play[0], position.state.aim[0]))
        assert (position.state.play[1], position.state.aim[1], position.state.play[2]) == (ss.Play.RAID, 3, 0)
    assert guesses == {(ss.Play.BLOCK_BULLETS, 0), (ss.Play.BLOCK_RAID, 0), *((ss.Play.REFLECT, x) for x in (1, 2, 3))}


def test_the_goal_counts_only_at_the_end_of_a_round(table):
    position = table(progress=[11]).turn("head_west")
    assert (position.progress[0], position.ending) == (12, None)
    position.turn("raid:3 sabotage:0")
    assert (position.ending, position.state.round) == (None, 2)


def test_the_highest_progress_wins(table):
    position = table(progress=[11, 11, 11]).turn("convoy:1 convoy:0").turn("get_supplies get_supplies sabotage:1")
    assert (position.progress, position.shares, position.state.length) == ([13, 12, 12, 6], [1, 0, 0, 0], 1)
    assert position.marks(d.FIRST_ROUND, 0) == {"in_convoy": 1}
    assert position.marks(d.CONVOY_COUNT, 2) == {"0": 1}
    assert position.marks(d.WORD, 0) == {"no_pact": 1}


def test_a_tie_shares_the_win_even_in_the_last_round(table):
    position = table(goal=7, max_rounds=1).turn("convoy:1 convoy:0").turn("get_supplies get_supplies")
    assert (position.shares, position.tallied(d.SHARED_WINS)) == ([0.5, 0.5, 0, 0], 1)


def test_supplies_can_break_a_tie_among_the_leaders_alone(table):
    for supplies, shares, shared in (([5, 6, 9], [0, 1, 0, 0], 0), ([5, 5, 9], [0.5, 0.5, 0, 0], 1)):
        position = table(goal=7, tie_rule="supplies", supplies=supplies).turn("convoy:1 convoy:0")
        position.turn("get_supplies get_supplies")
        assert (position.shares, position.tallied(d.SHARED_WINS)) == (shares, shared)


def test_level_leaders_can_play_on_until_one_is_ahead(table):
    position = table(goal=7, tie_rule="play_on").turn("convoy:1 convoy:0").turn("get_supplies get_supplies")
    assert (position.ending, position.state.round) == (None, 2)
    position.turn("convoy:1 convoy:0").turn("get_supplies get_supplies sabotage:1")
    assert (position.progress, position.shares) == ([9, 8, 7, 7], [1, 0, 0, 0])


def test_playing_on_stops_at_the_cap(table):
    position = table(goal=6, tie_rule="play_on", max_rounds=1).turn("").turn("")
    assert (position.progress, position.ending) == ([6] * 4, "unfinished")


def test_the_cap_leaves_a_game_unfinished(table):
    position = table(max_rounds=2).turn("").turn("").turn("").turn("")
    assert (position.ending, position.shares, position.state.length) == ("unfinished", [0] * 4, 2)


def test_a_position_can_jump_to_either_decision(table):
    position = table(talk=True)
    position.ask(3, ss.ANNOUNCE)
    assert (position.go("say_nothing").decision, position.seat) == ("play", 0)
    position.state.turn = 2
    position.ask(3, ss.PLAY)
    assert (position.go("head_west").progress, position.state.round, position.seat) == ([5, 5, 5, 6], 2, 1)


def test_gifts():
    state = bl.Position(ss.game, gifts={0: "progress", 1: "supply"}).state
    assert (state.score[:2].tolist(), state.supplies[:2].tolist()) == ([6, 5], [5, 6])
