"""Games a second for each main game, on one thread and on two, through the public `run`.

python experiments/benchmarks/games.py [GAME ...]
"""

import statistics
import sys

import balance as bl

ROUNDS, SECONDS = 5, 0.4
TARGETS = {  # games a second on one core
    ("fallout-war", "random"): 150_000,
    ("fallout-war", "heuristic"): 100_000,
    ("atom-war", "random"): 275_000,
    ("fighting-chance", "random"): 435_000,
    ("saratoga-sabotage", "random"): 45_000,
    ("wasteland", "heuristic"): 5_000,
}


def speed(game: str, agent: str, games: int, threads: int) -> float:
    data = bl.run(game, agents=agent, games=games, threads=threads, progress=False).data
    return data["games"] / data["seconds"]


def measure(game: str, agent: str) -> tuple[float, float, float]:
    """Medians of interleaved runs: one thread, two threads, and the ratio of each pair."""
    games = round(speed(game, agent, 500, 1) * SECONDS)
    pairs = [(speed(game, agent, games, 1), speed(game, agent, 2 * games, 2)) for _ in range(ROUNDS)]
    one, two = zip(*pairs, strict=True)
    return statistics.median(one), statistics.median(two), statistics.median(b / a for a, b in pairs)


def main() -> None:
    print("| game | agent | games/s, one thread | two threads | ratio | target for one |")
    print("| --- | --- | ---: | ---: | ---: | --- |")
    for game in sys.argv[1:] or dict.fromkeys(game for game, _ in TARGETS):
        for agent in ("random", "heuristic"):
            one, two, ratio = measure(game, agent)
            target = TARGETS.get((game, agent))
            verdict = f"{target:,}: {'met' if one >= target else '**missed**'}" if target else ""
            print(f"| {game} | {agent} | {one:,.0f} | {two:,.0f} | {ratio:.2f} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
