"""Random playouts and search against OpenSpiel, Pgx and our first release, on one pinned core. Linux only.

    pip install -e '.[peers]' && python experiments/benchmarks/peers.py

The three are timed in turn, and the peer must agree with us on the first player's mean result.
"""

import math
import os
import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import pyspiel
from frozen import released_run

import balance as bl

ROUNDS, SECONDS, BATCH, BUDGET = 9, 0.25, 16_384, 2000
OPEN_SPIEL = {
    "tic-tac-toe": "tic_tac_toe",
    "pig": "pig",
    "kuhn-poker": "kuhn_poker",
    "goofspiel": "turn_based_simultaneous_game(game=goofspiel(num_cards=13))",
}
PGX = {"tic-tac-toe": ("tic_tac_toe", 9), "kuhn-poker": ("kuhn_poker", 3)}  # with the most moves in a game

Work = Callable[[int], float]  # does about this much, and returns how much it did a second
Run = Callable[..., dict[str, Any]]


def todays_run(game: str, **options: Any) -> dict[str, Any]:
    return bl.run(game, **options, progress=False).data


def our_playouts(game: str, run: Run) -> Work:
    return lambda games: games / run(game, agents="random", games=games, threads=1)["seconds"]


def our_search(game: str, searches_a_game: Callable[[float], float], run: Run) -> Work:
    """Whole games of search against itself. A move that is forced isn't searched."""

    def work(simulations: int) -> float:
        games = max(1, simulations // (10 * BUDGET))
        data = run(game, agents=f"search(budget={BUDGET})", games=games, threads=1)
        return games * searches_a_game(data["measures"]["length"]["value"]) * BUDGET / data["seconds"]

    return work


def past_chance(state: pyspiel.State) -> pyspiel.State:
    while state.is_chance_node():
        state.apply_action(random.choice(state.legal_actions()))
    return state


def mcts(game: pyspiel.Game, rollouts: int, simulations: int) -> pyspiel.MCTSBot:
    seed = random.getrandbits(30)
    return pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(rollouts, seed), 1.4, simulations, 1000, False, seed, False
    )


def open_spiel_playouts(name: str) -> tuple[Work, list[float]]:
    """Two simulations of many rollouts each, so that every playout stays in C++."""
    game = pyspiel.load_game(name)

    def work(games: int) -> float:
        bot, state = mcts(game, games // 2, 2), past_chance(game.new_initial_state())
        began = time.perf_counter()
        bot.mcts_search(state)
        return games // 2 * 2 / (time.perf_counter() - began)

    bot = mcts(game, 10, 1)
    return work, [bot.mcts_search(past_chance(game.new_initial_state())).total_reward for _ in range(4000)]


def open_spiel_search(name: str) -> Work:
    game = pyspiel.load_game(name)

    def work(simulations: int) -> float:
        bot, done, began = mcts(game, 1, BUDGET), 0, time.perf_counter()
        while done < simulations:
            state = past_chance(game.new_initial_state())
            while not state.is_terminal():
                searched = len(state.legal_actions()) > 1
                done += BUDGET * searched
                state.apply_action(bot.step(state) if searched else state.legal_actions()[0])
                past_chance(state)
        return done / (time.perf_counter() - began)

    return work


def pgx_playouts(name: str, moves: int) -> tuple[Work, list[float]]:
    """`jit` over `vmap` and `scan`, with one uniform number a move."""
    import pgx  # importing it starts JAX's threads, which must inherit the pinned core

    env = pgx.make(name)

    def move(state: pgx.State, luck: jax.Array) -> tuple[pgx.State, jax.Array]:
        running = jnp.cumsum(state.legal_action_mask, axis=1)
        state = jax.vmap(env.step)(state, jnp.sum(running <= luck[:, None] * running[:, -1:], axis=1))
        return state, state.rewards

    @jax.jit
    def batch(seed: int) -> jax.Array:
        deal, play = jax.random.split(jax.random.key(seed))
        start = jax.vmap(env.init)(jax.random.split(deal, BATCH))
        _, rewards = jax.lax.scan(move, start, jax.random.uniform(play, (moves, BATCH)))
        return jnp.take_along_axis(rewards.sum(axis=0), start.current_player[:, None], axis=1)[:, 0]

    def work(games: int) -> float:
        batches, began = math.ceil(games / BATCH), time.perf_counter()
        for seed in range(batches):
            batch(seed).block_until_ready()
        return batches * BATCH / (time.perf_counter() - began)

    return work, [result for seed in range(3) for result in batch(seed).tolist()]


def agreement(game: str, results: list[float]) -> str:
    """The first player's chips in Kuhn poker, and otherwise wins less losses."""
    run = bl.run(game, agents="random", games="1m", threads=1, progress=False)
    ours = run.figure("seat.0").value - run.figure("seat.1").value
    ours = run.figure("score.seat.0").value if game == "kuhn-poker" else ours
    theirs, error = statistics.fmean(results), statistics.stdev(results) / math.sqrt(len(results))
    if abs(ours - theirs) > 4 * error:
        raise SystemExit(f"{game}: our mean result is {ours:.3f}, and the peer's {theirs:.3f} ± {error:.3f}")
    return f"{ours:+.3f}, {theirs:+.3f}"


def compare(label: str, ours: Callable[[Run], Work], theirs: Work, results: str = "") -> None:
    works = (ours(todays_run), theirs, ours(released_run))
    sizes = [round(work(20_000) * SECONDS) for work in works]
    rounds = [[work(size) for work, size in zip(works, sizes, strict=True)] for _ in range(ROUNDS)]
    mine, peer, _ = map(statistics.median, zip(*rounds, strict=True))
    over_peer, over_release = (statistics.median(rates[0] / rates[other] for rates in rounds) for other in (1, 2))
    print(f"| {label} | {mine:,.0f} | {peer:,.0f} | {over_peer:.1f}× | {over_release:.2f}× | {results} |", flush=True)


def main() -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-1:])
    random.seed(0)
    print("| work | ours a second | the peer's | ratio | against the first release | first player's mean |")
    print("| --- | ---: | ---: | ---: | ---: | --- |")
    for game, name in OPEN_SPIEL.items():
        work, results = open_spiel_playouts(name)
        compare(f"{game} playouts, OpenSpiel", partial(our_playouts, game), work, agreement(game, results))
    for game, (name, moves) in PGX.items():
        work, results = pgx_playouts(name, moves)
        compare(f"{game} playouts, Pgx", partial(our_playouts, game), work, agreement(game, results))
    # Tic-tac-toe's ninth mark and Goofspiel's last two bids are forced.
    for game, count in {"tic-tac-toe": lambda marks: marks - 1, "goofspiel": lambda prizes: 2 * (prizes - 1)}.items():
        theirs = open_spiel_search(OPEN_SPIEL[game])
        compare(f"{game} simulations, OpenSpiel", partial(our_search, game, count), theirs)


if __name__ == "__main__":
    main()
