"""The compiled fight against Risk's published odds, and against an exact calculation by brute force."""

from collections import Counter
from functools import cache
from itertools import product
from math import sqrt

import pytest

import balance as bl
from balance.games.wasteland_combat import game

GAMES = 100_000


def hands(dice, weapons, tower):
    """Every sorted roll with its bonuses, and its chance. Weapons are handed round one at a time."""
    for faces, ways in Counter(tuple(sorted(r, reverse=True)) for r in product(range(1, 7), repeat=dice)).items():
        values = list(faces)
        for weapon in range(weapons):
            values[weapon % dice] += 1
        values[0] += tower
        yield values, ways / 6**dice


@cache
def one_throw(attack, defence, open_ground):
    """The chance of each pair of losses. A side is its dice, weapons and tower."""
    chances = Counter()
    for (blows, p), (parries, q) in product(hands(*attack), hands(*defence)):
        pairs = list(zip(blows, parries, strict=False))
        chances[sum(a <= b for a, b in pairs), sum(a > b or (a == b and open_ground) for a, b in pairs)] += p * q
    return chances


def exact(
    attackers, defenders, ground="base", attacker_weapons=0, defender_weapons=0, watchtower="none", attack_dice=4
):
    """The chance that the attacker wins, the chance that the defender does, and the mean number of throws."""
    dice = (3, 3) if ground == "open" else (attack_dice, 2)
    attack = min(attacker_weapons, attackers), watchtower in ("attacker", "both")
    defence = min(defender_weapons, defenders), watchtower in ("defender", "both")

    @cache
    def outcome(a, b):
        if not (a and b):
            return float(a > 0), float(b > 0), 0.0
        losses = one_throw((min(a, dice[0]), *attack), (min(b, dice[1]), *defence), ground == "open")
        return tuple(sum(p * outcome(a - x, b - y)[i] for (x, y), p in losses.items()) + (i == 2) for i in range(3))

    return outcome(attackers, defenders)


def play(**rules):
    return bl.run("wasteland-combat", rules={"retreat": False, **rules}, agents="random,random", games=GAMES, seed=1)


def near(chance, slack=0.0):
    return pytest.approx(chance, abs=4 * sqrt(chance * (1 - chance) / GAMES) + slack + 1e-12)


def test_the_exact_calculation_gives_risks_single_throw():
    chances = one_throw((3, 0, False), (2, 0, False), False)
    assert [chances[k] * 7776 for k in ((0, 2), (1, 1), (2, 0))] == pytest.approx([2890, 2611, 2275])


def test_one_throw_of_three_dice_against_two_is_risks():
    """Cowards stop after a throw, so the losses are that throw's."""
    rules = {"attack_dice": 3, "flee_below": 1}
    result = bl.run("wasteland-combat", rules=rules, agents="coward,coward", games=GAMES, seed=1)
    assert result.figure("length")[0] == 1
    assert result.figure("defender_losses")[0] == pytest.approx((2 * 2890 + 2611) / 7776, abs=4 * 0.82 / sqrt(GAMES))


@pytest.mark.parametrize(("size", "published"), [(1, 0.417), (3, 0.470), (5, 0.506), (10, 0.568)])
def test_whole_battles_match_osbornes_table(size, published):
    assert exact(size, size, attack_dice=3)[0] == pytest.approx(published, abs=0.0005)
    assert play(attackers=size, defenders=size, attack_dice=3).figure("seat.0")[0] == near(published, 0.0005)


@pytest.mark.parametrize(
    "rules",
    [
        {"attackers": 6, "defenders": 6},
        {"attackers": 4, "defenders": 7, "ground": "building"},
        {"attackers": 4, "defenders": 4, "ground": "open"},
        {"attackers": 5, "defenders": 8, "attacker_weapons": 3},
        {"attackers": 9, "defenders": 3, "defender_weapons": 7},
        {"attackers": 6, "defenders": 6, "watchtower": "defender"},
        {"attackers": 3, "defenders": 5, "watchtower": "attacker"},
        {"attackers": 5, "defenders": 6, "ground": "open", "watchtower": "both", "attacker_weapons": 2},
    ],
    ids=str,
)
def test_the_odds_are_exact(rules):
    attacker, defender, throws = exact(**rules)
    result = play(**rules)
    assert result.figure("seat.0")[0] == near(attacker)
    assert result.figure("seat.1")[0] == near(defender)
    assert result.figure("length")[0] == pytest.approx(throws, abs=0.03)


def test_a_sweep_shows_the_odds_of_a_fight_to_the_end():
    assert not game.pool
    assert bl.run(game, agents="heuristic", games=GAMES, seed=1).figure("seat.0")[0] == near(exact(6, 6)[0])


def test_heuristic_beats_random():
    result = bl.run("wasteland-combat", agents="heuristic,random", games=10_000, seed=1)
    assert result.figure("agent.heuristic")[1] > 0.6
