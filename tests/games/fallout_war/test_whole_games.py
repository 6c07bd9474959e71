"""What holds over whole games, under any rules."""

from pathlib import Path

import numpy as np
import pytest

import balance as bl
from balance.engine.agent import agent_name
from balance.engine.loading import known_agents
from balance.engine.state import fill_view, position_fields
from balance.games.fallout_war import game

LAYERS = [agent_name(cls) for cls in known_agents(game).values() if cls.__module__.startswith("balance_agents")]
LONG = {"rounds": 3, "max_bid": 25, "start_survivors": 25}  # caps that keep plain Python quick


def random_table(seed):
    rng = np.random.default_rng(seed)
    while True:
        rules = {name: rule.sample(rng) for name, rule in game.schema.rules.items() if rng.random() < 0.6}
        rules |= {name: min(rules[name], most) for name, most in LONG.items() if name in rules}
        players = len(rules.get("piles", "6-4-4-2").split("/")[0].split("-"))
        agents = [rng.choice(["random", f"heuristic+{rng.choice(LAYERS)}"]) for _ in range(players)]
        try:
            return bl.Position(game, rules, agents=agents, seed=seed, gifts={0: rng.choice(game.gift_names)})
        except bl.BadInput:
            continue


def check_resampling(position, seat):
    view, guess, again = position.view(seat), position.view(seat), game.layout.twin()
    guess._streams[:] = position.state._streams
    game.hooks["resample"](guess, position.rules, seat)
    game.hooks["invariant"](guess, position.rules)
    fill_view(again, guess, seat)
    for name in position_fields(game.layout):
        assert np.array_equal(getattr(view, name), getattr(again, name)), name
    game.decisions[guess.decision].list_options(guess, position.rules)
    legal = guess._legal[: guess._count].tolist()
    assert legal == position.legal if seat == position.seat else legal


@pytest.mark.parametrize("seed", range(30))
def test_cards_are_conserved_and_games_end(seed):
    position = random_table(seed)
    for step in range(5000):
        game.hooks["invariant"](position.state, position.rules)
        if position.ending:
            break
        if step % 7 == 0:
            check_resampling(position, position.seat if step % 2 else step % position.state.players)
        position.play(position.choice())
    assert position.ending not in (None, "unfinished")
    assert sum(position.shares) == pytest.approx(0 if position.ending == "all_eliminated" else 1)


def test_another_bot_leaves_the_deal_as_it_was():
    def second_piles(agents):
        position = bl.Position(game, agents=agents, seed=3)
        while position.state.round == 1:
            position.play(position.choice())
        return position.state.piles.tolist()

    assert second_piles("random") == second_piles("heuristic")


def test_golden_playthrough():
    text = bl.replay("fallout-war", agents="heuristic,heuristic+liar,heuristic+bluffer,random", seed=1, jit=False).text
    assert text.strip() == Path(__file__).with_name("golden.txt").read_text(encoding="utf-8").strip()


def test_equal_bots_favour_no_seat():
    """The rules treat the seats alike, so a gap would be a tie that a bot breaks by seat."""
    assert bl.run("fallout-war", games=40_000).figure("spread.seat").low == 0


@pytest.mark.parametrize("auction", ["sealed", "open"])
def test_the_habit_of_never_bidding_binds_in_either_auction(auction):
    force = [f"{seat}:{action}" for seat in range(4) for action in game.adapt.habits["never bidding"].split(",")]
    told = bl.replay("fallout-war", rules={"auction": auction}, agents="random", force=force, moves=True, jit=False)
    choices = [line.split(", ")[1] for line in told.data["lines"] if ", bid: " in line or ", raise: " in line]
    assert set(choices) == {"bid: 0." if auction == "sealed" else "raise: stop."}
