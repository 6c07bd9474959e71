"""Random playouts and search against OpenSpiel and Pgx, on one pinned core. Linux only.

    pip install -e '.[peers]' && python experiments/benchmarks/peers.py

Each pair is timed in alternation, and must agree on the first player's mean result.
"""

import math
import os
import random
import statistics
import time
from collections.abc import Callable

import jax
import jax.numpy as jnp
import pyspiel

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


def our_playouts(game: str) -> Work:
    def work(games: int) -> float:
        return games / bl.run(game, agents="random", games=games, threads=1, progress=False).data["seconds"]

    return work


def our_search(game: str, searches_a_game: Callable[[float], float]) -> Work:
    """Whole games of search against itself. A move that is forced isn't searched."""

    def work(simulations: int) -> float:
        games = max(1, simulations // (10 * BUDGET))
        result = bl.run(game, agents=f"search(budget={BUDGET})", games=games, threads=1, progress=False)
        return games * searches_a_game(result.figure("length").value) * BUDGET / result.data["seconds"]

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


def compare(label: str, ours: Work, theirs: Work, target: float, results: str = "") -> None:
    sizes = [round(work(20_000) * SECONDS) for work in (ours, theirs)]
    pairs = [(ours(sizes[0]), theirs(sizes[1])) for _ in range(ROUNDS)]
    mine, peer = map(statistics.median, zip(*pairs, strict=True))
    ratio = statistics.median(a / b for a, b in pairs)
    verdict = f"{target:g}×: {'met' if ratio >= target else '**missed**'}"
    print(f"| {label} | {mine:,.0f} | {peer:,.0f} | {ratio:.1f}× | {verdict} | {results} |", flush=True)


def main() -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-1:])
    random.seed(0)
    print("| work | ours a second | the peer's | ratio | target | first player's mean: ours, the peer's |")
    print("| --- | ---: | ---: | ---: | --- | --- |")
    for game, name in OPEN_SPIEL.items():
        work, results = open_spiel_playouts(name)
        target = 25 if game == "goofspiel" else 5
        compare(f"{game} playouts, OpenSpiel", our_playouts(game), work, target, agreement(game, results))
    for game, (name, moves) in PGX.items():
        work, results = pgx_playouts(name, moves)
        compare(f"{game} playouts, Pgx", our_playouts(game), work, 3, agreement(game, results))
    # Tic-tac-toe's ninth mark and Goofspiel's last two bids are forced.
    searches = {"tic-tac-toe": (lambda marks: marks - 1, 2.5), "goofspiel": (lambda prizes: 2 * (prizes - 1), 15)}
    for game, (count, target) in searches.items():
        compare(f"{game} simulations, OpenSpiel", our_search(game, count), open_spiel_search(OPEN_SPIEL[game]), target)


if __name__ == "__main__":
    main()
