"""Train the bots that the stock games ship with, and a best reply to each. It takes about 25 minutes on two cores.

python experiments/bots.py [GAME ...]
"""

import json
import sys
from pathlib import Path

from balance.analysis.adapt.habits import with_one
from balance.analysis.readings import scaled_edge
from balance.engine.job import Job, Player
from balance.engine.learning.agent import bot_of
from balance.engine.learning.course import PUPIL, Course
from balance.engine.learning.network import Network
from balance.engine.learning.saved import bot_bytes
from balance.engine.learning.tutor import ABOUT_SHIPPED, SHIPPED
from balance.inputs.setting import Setting
from balance.inputs.values import listed_values
from balance.running.lab import Lab

EFFORTS = {"fallout-war": 9, "wasteland": 3, "saratoga-sabotage": 3, "atom-war": 2, "fighting-chance": 1.5}
SEED = 100  # none that the benchmark or a best reply uses
REPLY_GAMES = 20_000


def pile_splits() -> list[dict]:
    """Every split of 16 cards and the first playtest's, under both readings of a player at zero.

    A training game draws one entry. The printed rules stand many times, and so do the more even splits, among which
    good play changes fastest.
    """
    splits = ["5-3-3-1", *listed_values("splits:16", 4)]
    every = [{"piles": split, "eliminate_at_zero": is_out} for split in splits for is_out in (False, True)]
    even = [changes for changes in every if int(changes["piles"].split("-")[0]) <= 6]
    return [{}] * 28 + every + even + [changes for changes in even if not changes["eliminate_at_zero"]]


def rule_changes(name: str) -> list[dict]:
    return pile_splits() if name == "fallout-war" else [{}]


def ship(lab: Lab, network: Network) -> None:
    """Write the bot, and beside it the rules that it knows and what a best reply wins against it."""
    rules, bot = lab.setting.rules, bot_of(network)
    home = Path(sys.modules[rules.game.module].__file__)
    size = home.with_name(SHIPPED).write_bytes(bot_bytes(network))
    reply = bot_of(lab.tutor.train(Course.best_reply(rules, [bot], 1.0, SEED + 1)).network)
    (totals,) = lab.play([with_one(Job(rules, [Player(bot)]), Player(reply))], REPLY_GAMES)
    wins = {name: round(x, 4) for name, x in scaled_edge(totals).share.estimate().json().items()}
    met = dict.fromkeys(json.dumps(rules.changed(changes).changes) for changes in rule_changes(rules.game.name))
    lines = [
        f'"digest": "{network.digest}"',
        f'"best_reply": {json.dumps(wins)}',
        '"rules": [\n' + ",\n".join(met) + "\n]",
    ]
    home.with_name(ABOUT_SHIPPED).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"{rules.game.name}: {network.decisions:,} decisions, {size:,} bytes; a best reply wins {wins['value']:.1%}")


def main() -> None:
    for name in sys.argv[1:] or EFFORTS:
        setting = Setting.read(name, {"move_timeout": 60})
        jobs = [Job(setting.rules.changed(changes), [Player(PUPIL)]) for changes in rule_changes(name)]
        with Lab(setting, "train") as lab:
            ship(lab, lab.tutor.train(Course.self_play(jobs, EFFORTS[name], SEED)).network)


if __name__ == "__main__":
    main()
