"""Games a second for each main game, on one thread and on two, through the public `run`.

python experiments/benchmarks/games.py [GAME ...]
"""

import statistics
import sys

import balance as bl

ROUNDS, SECONDS = 7, 0.3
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


def main() -> None:
    """Every round times every case, so that a slow spell of the machine falls on all alike."""
    games = sys.argv[1:] or dict.fromkeys(game for game, _ in TARGETS)
    sizes = {(g, agent): round(speed(g, agent, 500, 1) * SECONDS) for g in games for agent in ("random", "heuristic")}
    rounds = [{case: (speed(*case, n, 1), speed(*case, 2 * n, 2)) for case, n in sizes.items()} for _ in range(ROUNDS)]
    print("| game | agent | games/s, one thread | its best round | two threads | ratio | target for one |")
    print("| --- | --- | ---: | ---: | ---: | ---: | --- |")
    for case in sizes:
        ones, twos = zip(*(timed[case] for timed in rounds), strict=True)
        one, two = statistics.median(ones), statistics.median(twos)
        ratio, target = statistics.median(b / a for a, b in zip(ones, twos, strict=True)), TARGETS.get(case)
        verdict = f"{target:,}: {'met' if one >= target else '**missed**'}" if target else ""
        print(f"| {' | '.join(case)} | {one:,.0f} | {max(ones):,.0f} | {two:,.0f} | {ratio:.2f} | {verdict} |")


if __name__ == "__main__":
    main()
