"""How many times fewer games a difference needs when its two sides share their deals.

    python experiments/benchmarks/pairing.py

It is the variance of the difference of two independent runs, over that of the paired difference, each worked
out from every deal's own result.
"""

import balance as bl

GAMES = 20_000
CASES = [  # a game, a rule with its printed value and another, and the bot that meets three `heuristic`
    ("fallout-war", "piles", ["6-4-4-2", "5-3-3-1"], "heuristic+pacifist"),
    ("fallout-war", "monument_bonus", [6, 5], "heuristic+pacifist"),
    ("atom-war", "equal_rank_defends", [False, True], "heuristic+attack-high"),
    ("fighting-chance", "start_food", [2, 3], "heuristic+weakest"),
    ("saratoga-sabotage", "start_supplies", [5, 4], "betrayer"),
    ("wasteland", "well.water", [15, 10], "grower"),
]


def saving(game: str, rule: str, values: list[object], bot: str) -> float:
    table = [bot, *["heuristic"] * 3]
    seats = bl.sweep(game, {rule: values}, agents=table, games=GAMES, keep_games=True, progress=False).game_seats
    own = seats[seats.agent == bot]
    by_deal = own.groupby(["point", own.game // len(table)]).win_share.mean().unstack("point")
    return (by_deal[0].var() + by_deal[1].var()) / (by_deal[0] - by_deal[1]).var()


def main() -> None:
    print("| game | change | win rate of | times fewer games |\n| --- | --- | --- | ---: |")
    for game, rule, values, bot in CASES:
        change = f"`{rule}={str(values[1]).lower()}`"
        print(f"| {game} | {change} | `{bot}` | {saving(game, rule, values, bot):.1f} |", flush=True)


if __name__ == "__main__":
    main()
