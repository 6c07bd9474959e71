"""Games a second for each main game through the public `run`: on one thread, on two, and in the first release.

    pip install -e '.[peers]' && python experiments/benchmarks/games.py [GAME ...]

Against the release, `heuristic` is the release's on both sides, so that both play the same games.
"""

import statistics
import sys
from typing import Any

from frozen import released_heuristic, released_run

import balance as bl

ROUNDS, SECONDS = 9, 0.15
GAMES = ("fallout-war", "atom-war", "fighting-chance", "saratoga-sabotage", "wasteland")


def speed(game: str, agent: Any, games: int, threads: int) -> float:
    data = bl.run(game, agents=agent, games=games, threads=threads, progress=False).data
    return data["games"] / data["seconds"]


def over_release(game: str, agent: str, games: int) -> float | None:
    if agent == "learned":
        return None
    ours = speed(game, released_heuristic(game) if agent == "heuristic" else agent, games, 1)
    data = released_run(game, agents=agent, games=games, threads=1)
    return ours * data["seconds"] / data["games"]


def timings(game: str, agent: str, games: int) -> tuple[float, float, float | None]:
    one = speed(game, agent, games, 1)
    return one, speed(game, agent, 2 * games, 2) / one, over_release(game, agent, games)


def main() -> None:
    """Every round times every case, so that a slow spell of the machine falls on all alike."""
    cases = [(game, agent) for game in sys.argv[1:] or GAMES for agent in ("random", "heuristic", "learned")]
    sizes = {case: round(speed(*case, 200, 2) * SECONDS) for case in cases}
    rounds = [{case: timings(*case, games) for case, games in sizes.items()} for _ in range(ROUNDS)]
    print("| game | agent | games/s, one thread | two threads | against the first release |")
    print("| --- | --- | ---: | ---: | ---: |")
    for case in cases:
        one, *ratios = zip(*(timed[case] for timed in rounds), strict=True)
        cells = [f"{statistics.median(ratio):.2f}×" if ratio[0] else "" for ratio in ratios]
        print(f"| {' | '.join(case)} | {statistics.median(one):,.0f} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
