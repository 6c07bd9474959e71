"""Train the bots that the stock games ship with. It takes about 25 minutes on two cores.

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
from balance.engine.learning.tutor import SHIPPED
from balance.inputs.setting import Setting
from balance.inputs.values import listed_values
from balance.running.lab import Lab

EFFORTS = {"fallout-war": 5, "wasteland": 3, "saratoga-sabotage": 3, "atom-war": 2, "fighting-chance": 1.5}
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


# A second bot, for many rule sets: its file, effort and rules. Under the printed ones the first is a little stronger.
WIDER = {"fallout-war": ("learned.splits.bot", 9, pile_splits())}


def ship(lab: Lab, name: str, network: Network) -> Path:
    file = Path(sys.modules[lab.setting.game.module].__file__).with_name(name)
    print(f"{file}: {network.decisions:,} decisions, {file.write_bytes(bot_bytes(network)):,} bytes")
    return file


def trained(lab: Lab, effort: float, rule_changes: list[dict]) -> Network:
    jobs = [Job(lab.setting.rules.changed(changes), [Player(PUPIL)]) for changes in rule_changes]
    return lab.tutor.train(Course.self_play(jobs, effort, SEED)).network


def describe(lab: Lab, file: Path, network: Network, rule_changes: list[dict]) -> None:
    """Write beside a bot the rules that it knows, and what a best reply wins against it under the printed ones."""
    rules, bot = lab.setting.rules, bot_of(network)
    reply = bot_of(lab.tutor.train(Course.best_reply(rules, [bot], 1.0, SEED + 1)).network)
    (totals,) = lab.play([with_one(Job(rules, [Player(bot)]), Player(reply))], REPLY_GAMES)
    wins = json.dumps({name: round(x, 4) for name, x in scaled_edge(totals).share.estimate().json().items()})
    met = ",\n".join(dict.fromkeys(json.dumps(rules.changed(changes).changes) for changes in rule_changes))
    text = f'{{\n"digest": "{network.digest}",\n"best_reply": {wins},\n"rules": [\n{met}\n]\n}}\n'
    file.with_suffix(".json").write_text(text, encoding="utf-8")


def main() -> None:
    for game in sys.argv[1:] or EFFORTS:
        with Lab(Setting.read(game, {"move_timeout": 60}), "train") as lab:
            ship(lab, SHIPPED, trained(lab, EFFORTS[game], [{}]))
            if game in WIDER:
                name, effort, rule_changes = WIDER[game]
                network = trained(lab, effort, rule_changes)
                describe(lab, ship(lab, name, network), network, rule_changes)


if __name__ == "__main__":
    main()
