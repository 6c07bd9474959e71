import pytest
from balance_agents.atom_war.choosing import chance_of_fewer
from scipy.stats import hypergeom

import balance as bl

HAND = "3 7 7 7 king ace"


@pytest.mark.parametrize(
    ("agent", "hand", "deck", "move"),
    [
        ("heuristic", HAND, None, "draw"),
        ("heuristic", HAND, "", "launch:king:1"),
        ("heuristic+closer", HAND, None, "draw"),
        ("heuristic+closer", HAND, "", "launch:7:3"),
        ("heuristic+closer(short=0)", HAND, "", "launch:king:1"),
        ("wait", HAND, None, "draw"),
        ("wait", f"{HAND} 7", None, "launch:7:4"),
        ("wait", HAND, "", "launch:7:3"),
        ("strike-first", HAND, None, "launch:7:3"),
        ("strike-first", "", None, "draw"),
        ("attack-low", HAND, "", "launch:3:1"),
        ("attack-low(stock=6)", HAND, None, "launch:3:1"),
        ("attack-high", f"{HAND} king", "", "launch:king:2"),
    ],
)
def test_plays(table, says, agent, hand, deck, move):
    position = table(hand, "4", "5", deck=deck, agents=agent)
    assert says(position, position.choice()) == move


def test_heuristic_goes_for_size_when_damage_is_the_goal(table, says):
    position = table(HAND, "4", "5", deck="6", agents="heuristic", goal="most_damage")
    assert says(position, position.choice()) == "launch:7:3"


def test_heuristic_pounces_on_an_empty_hand(table, play, says):
    position = table("king", "4 4 5", "", agents="heuristic")
    assert says(position, position.choice()) == "launch:king:1"
    assert play(position, "launch:king:1").choice() == 2


def test_counter_knows_which_set_cannot_be_stopped(table, says):
    position = table("3 3 king king king", "4 4 4", deck="", agents="counter")
    assert says(position, position.choice()) == "launch:3:2"


@pytest.mark.parametrize("unseen", [4, 5, 9, 40])
def test_counting_is_hypergeometric(unseen):
    for wanted in range(1, 5):
        for copies in range(5):
            for hand in range(min(unseen, 12) + 1):
                exact = hypergeom.cdf(wanted - 1, unseen, copies, hand)
                assert chance_of_fewer(wanted, copies, hand, unseen) == pytest.approx(exact, abs=1e-12)


@pytest.mark.parametrize(
    ("agent", "goal", "target"),
    [
        ("spoiler", "fewest_casualties", 2),
        ("spoiler", "most_damage", 3),
        ("heuristic", "fewest_casualties", 2),
        ("gang-up", "fewest_casualties", 1),
        ("gang-up(victim=3)", "fewest_casualties", 3),
        ("spoiler+gang-up(victim=0)", "fewest_casualties", 2),
    ],
)
def test_targets(table, play, agent, goal, target):
    position = table("9", "4", "5", "6", agents=agent, goal=goal)
    position.state.score[:4], position.state.victim = [0, 3, 1, 5], 1
    assert play(position, "launch:9:1").choice() == target


@pytest.mark.parametrize("agent", ["spoiler", "heuristic", "spoiler+random-target"])
def test_equal_targets_are_all_chosen(table, play, agent):
    position = play(table("9", "4", "5", "6", agents=agent), "launch:9:1")
    assert {position.choice() for _ in range(40)} == {1, 2, 3}


@pytest.mark.parametrize(
    ("agent", "move"), [("heuristic", "defend:5"), ("defender", "defend:5"), ("heuristic+defender(size=2)", "bleed")]
)
def test_defences(table, play, says, agent, move):
    position = play(table("9", "2 5 8 8 ace", agents=agent), "launch:9:1", "1")
    assert says(position, position.choice()) == move


@pytest.mark.parametrize("goal", ["fewest_casualties", "most_damage"])
def test_heuristic_clearly_beats_random(goal):
    result = bl.run("atom-war", rules={"goal": goal}, agents="heuristic,random,random,random", games=2000, threads=1)
    assert result.figure("agent.heuristic")[1] > 0.5


def test_closer_goes_for_size_when_behind(table, says):
    position = table(HAND, "4 4", "5 5", deck="", agents="heuristic+closer")
    position.state.casualties[0] = 1
    assert says(position, position.choice()) == "launch:7:3"


def test_hand_sizes_do_not_choose_among_equal_leaders(table, play):
    position = play(table("9", "4", "5 5", "6 6 6", agents="heuristic"), "launch:9:1")
    assert {position.choice() for _ in range(40)} == {1, 2, 3}


def test_stopping_drawing_early_does_not_beat_heuristic():
    result = bl.run("atom-war", agents="heuristic(stock=7),heuristic,heuristic,heuristic", games=4000, threads=1)
    assert result.figure("agent.heuristic(stock=7)")[2] < 0.25
