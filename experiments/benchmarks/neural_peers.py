"""CPU seconds until a bot is hard to exploit: `learned` against OpenSpiel's neural learners, on one pinned core.

    pip install -e '.[peers]' && python experiments/benchmarks/neural_peers.py [GAME ...]

Each peer is given 50 times as long as ours took, or as long as the quickest so far. Judging a bot isn't timed, and nor
is compiling ours. It takes about ten minutes, on Linux only.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import exact
import jax
import numpy as np
import optax
import pyspiel
from flax import nnx
from open_spiel.python import policy, rl_environment
from open_spiel.python.jax import deep_cfr, nfsp, rcfr

from balance.engine.job import Job, Player
from balance.engine.learning.agent import bot_of
from balance.engine.learning.course import PUPIL, Course
from balance.engine.learning.training import Trainer
from balance.engine.linking import Linker
from balance.inputs.setting import Setting

# Each with its rules, how it is judged, and the exploitability to reach.
GAMES = {"kuhn-poker": ({}, exact.kuhn_poker, 0.02), "liars-dice": (exact.ONE_DIE_EACH, exact.liars_dice, 0.15)}
EFFORTS = (0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.5, 1)
PATIENCE = 50

Profile = dict[str, list[tuple[int, float]]]
Learner = Iterator[Callable[[], Profile]]  # after each stretch of training, what gives its strategy


def ours(name: str) -> float:
    """The time of the least effort that is enough."""
    rules, judge, goal = GAMES[name]
    linker, job = Linker(), Job(Setting.read(name, {"rules": rules}).rules, [Player(PUPIL)])
    for effort in (0.001, *EFFORTS):
        began = time.process_time()
        training = Trainer(Course.self_play([job], effort), os.urandom(8).hex(), linker, 1, 60.0).train(lambda _: None)
        seconds = time.process_time() - began
        if effort in EFFORTS and judge(bot_of(training.network)) <= goal:
            return seconds
    raise SystemExit(f"{name}: no effort was enough")


def by_networks(table: policy.TabularPolicy, networks: list[nnx.Module]) -> Profile:
    """A strategy from each seat's logits."""
    profile: Profile = {}
    for network, names in zip(networks, table.states_per_player, strict=True):
        rows = [table.state_lookup[name] for name in names]
        masks = table.legal_actions_mask[rows] > 0
        chances = np.asarray(jax.nn.softmax(network(table.state_in[rows]), where=masks), float)
        for name, mask, row in zip(names, masks, chances, strict=True):
            profile[name] = [(int(action), row[action] / row.sum()) for action in np.flatnonzero(mask)]
    return profile


def regression_cfr(game: pyspiel.Game, _: policy.TabularPolicy) -> Learner:
    """It walks the whole tree. In Liar's Dice, one round of that takes it over five minutes."""
    models = [rcfr.DeepRcfrModel(game, num_hidden_units=64) for _ in range(2)]
    solver, adam = rcfr.RcfrSolver(game, models, truncate_negative=True), optax.adam(0.01)

    @partial(jax.jit, static_argnums=0)
    def fitted(graph, weights, inputs, targets):
        def step(_, carried):
            slope = jax.grad(lambda w: ((nnx.merge(graph, w)(inputs).ravel() - targets) ** 2).mean())(carried[0])
            change, moments = adam.update(slope, carried[1])
            return optax.apply_updates(carried[0], change), moments

        return jax.lax.fori_loop(0, 100, step, (weights, adam.init(weights)))[0]

    while True:
        solver.evaluate_and_update_policy(lambda m, data: nnx.update(m, fitted(*nnx.split(m), *data[0])), None)
        yield solver.average_policy


def deep_counterfactual(game: pyspiel.Game, table: policy.TabularPolicy) -> Learner:
    """With the settings of OpenSpiel's example."""
    batches = {"batch_size_advantage": 256, "batch_size_strategy": 256, "advantage_network_train_steps": 375}
    solver = deep_cfr.DeepCFRSolver(game, (64,), (64,), 1, 375, 1e-3, memory_capacity=100_000, **batches)
    while True:
        network, _, _ = solver.solve()
        yield partial(by_networks, table, [network, network])


def fictitious_self_play(game: pyspiel.Game, table: policy.TabularPolicy) -> Learner:
    """With the settings of OpenSpiel's example, but smaller buffers."""
    world, sizes = rl_environment.Environment(game), (game.information_state_tensor_size(), game.num_distinct_actions())
    options = {"replay_buffer_capacity": 20_000, "epsilon_start": 0.06, "epsilon_end": 0.001}
    agents = [nfsp.NFSP(seat, *sizes, [128], 200_000, 0.1, allow_checkpointing=False, **options) for seat in range(2)]
    for agent in agents:
        agent._mode = nfsp.MODE.BEST_RESPONSE  # it fails if it comes to learn before it has once played so
    while True:
        moment = world.reset()
        while not moment.last():
            moment = world.step([agents[moment.observations["current_player"]].step(moment).action])
        for agent in agents:
            agent.step(moment)
        yield partial(by_networks, table, [agent._avg_network for agent in agents])


def race(game: pyspiel.Game, learner: Learner, goal: float, limit: float) -> tuple[float, float]:
    """The seconds that it trained, and its lowest exploitability. It is judged each time those grow by a third."""
    seconds, due, lowest = 0.0, 1.0, np.inf
    while seconds < limit and lowest > goal:
        began = time.process_time()
        strategy = next(learner)
        seconds += time.process_time() - began
        if seconds >= min(due, limit):
            lowest, due = min(lowest, pyspiel.exploitability(game, strategy())), seconds * 4 / 3
    return seconds, lowest


def main(names: list[str]) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
    print("| game | exploitability to reach | learner | seconds | reached | times ours |")
    print("| --- | ---: | --- | ---: | ---: | ---: |")
    for name in names:
        game, goal, own = pyspiel.load_game(name.replace("-", "_")), GAMES[name][2], ours(name)
        table, quickest = policy.TabularPolicy(game), PATIENCE * own
        learners = {"RCFR": regression_cfr} if name == "kuhn-poker" else {}
        print(f"| {name} | {goal} | `learned` | {own:.1f} | | |", flush=True)
        for label, learner in (learners | {"Deep CFR": deep_counterfactual, "NFSP": fictitious_self_play}).items():
            seconds, lowest = race(game, learner(game, table), goal, quickest)
            quickest, over = min(quickest, seconds), "over " * (lowest > goal)
            print(f"| | | {label} | {over}{seconds:.1f} | {lowest:.3f} | {over}{seconds / own:.1f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(GAMES))
