"""Search, and the opponents that it imagines, know only what their seats have seen."""

import pytest

import balance as bl

ROCK, PAPER, SCISSORS = range(3)
JACK, QUEEN, KING = range(3)
FOLD, CALL = range(2)


def choice(table):
    table.step()
    return int(table.control["action"])


@pytest.mark.parametrize(("sealed", "best"), [(True, ROCK), (False, PAPER)])
def test_imagined_opponents_answer_an_open_throw_but_not_a_sealed_one(table, throws, sealed, best):
    chosen = {choice(table(throws, "search(budget=2000)", {"sealed": sealed}, number)) for number in range(20)}
    assert chosen == {best}


@pytest.mark.parametrize("sealed", [True, False])
def test_nor_can_they_answer_a_sealed_throw_deeper_in_the_tree(table, throws, sealed):
    """Sealed, the game is worth 0. Open, it is worth -10, and the forfeit of 7 is the better choice."""
    rules = {"sealed": sealed, "optional": True}
    entered = [choice(table(throws, "search(budget=20000)", rules, number)) for number in range(20)]
    assert entered == [sealed] * 20


def test_it_cannot_answer_a_sealed_throw_itself_unless_all_seeing(throws):
    def first_seat_gains(agent):
        return bl.run(throws, agents=f"cutter,{agent}", games=50, seating="fixed").figure("score.seat.0")[0]

    assert first_seat_gains("search(all_seeing=true)") == -100
    fair, cheat = [], []
    for thrown in (ROCK, PAPER, SCISSORS):
        for agent, choices in (("search(budget=60)", fair), ("search(budget=60,all_seeing=true)", cheat)):
            position = bl.Position(throws, agents=agent)
            position.play(thrown)
            choices.append(position.choice())
    assert len(set(fair)) == 1
    assert cheat == [PAPER, SCISSORS, ROCK]


def answers_with_a_queen(table, agent, other_card):
    answers = []
    for number in range(30):
        made = table("kuhn-poker", f"mixed(first_bet=1-1-1),{agent}", number=number)
        made.step()
        made.state["card"] = [other_card, QUEEN]
        made.state["_streams"] = made.state["_keys"] = other_card
        answers.append(choice(made))
    return answers


@pytest.mark.parametrize("agent", ["search(budget=4)", "search(budget=4,rollout=heuristic)"])
def test_scrambling_hidden_cards_and_luck_changes_no_choice(table, agent):
    answers = answers_with_a_queen(table, agent, JACK)
    assert set(answers) == {FOLD, CALL}
    assert answers == answers_with_a_queen(table, agent, KING)


def test_the_all_seeing_search_reads_the_hidden_card(table):
    assert set(answers_with_a_queen(table, "search(all_seeing=true)", JACK)) == {CALL}
    assert set(answers_with_a_queen(table, "search(all_seeing=true)", KING)) == {FOLD}


def test_even_the_all_seeing_search_cannot_foresee_the_dice(table):
    def choices(dice):
        tables = [table("pig", "search(budget=6,all_seeing=true)", {"goal": 10}, number) for number in range(30)]
        for made in tables:
            made.state["_streams"] = made.state["_keys"] = dice
        return [choice(made) for made in tables]

    assert len(set(choices(1))) == 2
    assert choices(1) == choices(2)


@pytest.mark.parametrize("players", [2, 3])
def test_the_order_of_asking_for_sealed_bids_favours_no_seat(players):
    rules = {"cards": 5, "players": players}
    result = bl.run("goofspiel", rules=rules, agents="search(budget=200)", games=1000)
    for seat in range(players):
        value, low, high = result.figure(f"seat.{seat}")
        assert abs(value - 1 / players) < high - low  # within four standard errors
