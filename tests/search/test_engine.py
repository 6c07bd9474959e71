"""Search as one agent among others: layers, restrictions, repeatability, limits and errors."""

import numpy as np
import pytest

import balance as bl
from balance.engine.job import Job, Player
from balance.engine.linking import Linker
from balance.engine.loading import load_game
from balance.engine.restrictions import Restriction
from balance.engine.ruleset import RuleSet
from balance.engine.search.agent import Search
from balance.engine.specs import AgentReader
from balance.engine.workers import Batch, Threads

ROCK, PAPER, SCISSORS = range(3)
MIXED = "search(budget=25,horizon=8),search(budget=12,rollout=heuristic),search(budget=8,horizon=3,all_seeing=true)"


def rows(game, rules, agents, deals, jit=True, threads=1):
    game = load_game(game)
    job = Job(RuleSet(game, rules), [Player(bot) for bot in AgentReader(game).bots(agents)], 3, "shuffle", jit=jit)
    [played] = Threads(Linker(), threads).play([Batch(job, deals, keep=True)])
    return played.rows


@pytest.mark.parametrize(
    ("game", "rules"),
    [("tic-tac-toe", {}), ("kuhn-poker", {}), ("pig", {"goal": 12}), ("goofspiel", {"cards": 4, "players": 3})],
)
def test_plain_python_plays_the_same_games(game, rules):
    assert np.array_equal(rows(game, rules, MIXED, range(6)), rows(game, rules, MIXED, range(6), jit=False))


@pytest.mark.parametrize("sealed", [True, False])
def test_plain_python_agrees_when_a_mask_shows_a_field(throws, sealed):
    rules = {"sealed": sealed, "optional": True}
    played = [rows(throws, rules, "search(budget=40)", range(12), jit) for jit in (True, False)]
    assert np.array_equal(*played)


def test_a_game_is_the_same_alone_in_a_batch_and_on_any_thread():
    setting = ("goofspiel", {"cards": 6, "players": 3}, MIXED)
    batch = rows(*setting, range(60))
    assert np.array_equal(batch, rows(*setting, range(60), threads=3))
    assert np.array_equal(batch[41:42], rows(*setting, range(41, 42)))


def test_a_larger_budget_at_the_table_changes_nothing_for_another_search(table):
    def opening(other, number):
        made = table("goofspiel", f"search(budget=30),{other}", number=number)
        made.step()
        return int(made.control["action"])

    assert [opening("random", n) for n in range(10)] == [opening("search(budget=5000)", n) for n in range(10)]


def test_every_game_shares_one_compiled_search():
    linker = Linker()
    handles = {h for name in ("pig", "kuhn-poker") for h in linker.agent(load_game(name), Search, True).policy}
    assert len(handles) == 1


def test_it_layers_like_any_agent(table, throws):
    for agent, thrown in (("search+cutter", SCISSORS), ("cutter+search", ROCK)):
        made = table(throws, agent)
        made.step()
        assert made.control["action"] == thrown
    made = table(throws, "search(budget=2000)+cutter", {"sealed": False})
    made.step()
    assert made.control["action"] == PAPER


def test_it_takes_the_best_action_that_a_restriction_leaves(table, throws):
    """Against a blind opponent, rock gains 80/3, paper 10/3 and scissors -90/3."""
    for number in range(20):
        made = table(
            throws, "search(budget=2000)", number=number, restrictions=(Restriction.parse(throws, f"hide={ROCK}"),)
        )
        made.step()
        assert made.control["action"] == PAPER


def test_simulations_leave_no_event_tally_or_luck_in_the_real_game(table, throws):
    made = table(throws, "search")
    luck = made.state["_streams"].copy()
    for thrown in (1, 2):
        made.step()
        assert made.state["_told"] == 1
        assert list(made.state["_tallies"][0]) == [thrown, thrown]
    assert np.array_equal(made.state["_streams"], luck)


@pytest.mark.parametrize(("stop", "simulations"), [(0, 500), (1, 0)])
def test_each_simulation_beats_and_heeds_the_stop_flag(table, stop, simulations):
    made = table("pig", "search(budget=500)")
    before, made.control["stop"] = int(made.control["beat"]), stop
    made.step()
    assert made.control["beat"] == before + simulations + 1


@pytest.mark.parametrize("players", [2, 3, 8])
def test_a_game_that_never_ends_is_scored_by_standing(table, treadmill, players):
    made = table(treadmill, "search(budget=300,horizon=7,all_seeing=true)", {"players": players})
    for _ in range(players):
        made.step()
    assert not made.state["score"].any()


def test_it_chooses_well_when_the_trees_run_out_of_room(table, treadmill):
    made = table(treadmill, "search(budget=1000,horizon=1,all_seeing=true)", {"choices": 1000, "players": 2})
    made.step()
    assert made._room.record["free_edges"] < 1000
    assert made.control["action"] < 500


def test_a_path_stops_at_its_limit(table, treadmill):
    """Without exploration, each simulation follows the last one and goes a step further."""
    made = table(treadmill, "search(budget=3000,horizon=400,exploration=0,all_seeing=true)", {"choices": 2})
    made.step()
    assert made._room.record["depth"] == len(made._room.record["path_edge"])


def test_a_game_with_secrets_needs_resample(treadmill):
    with pytest.raises(bl.BadInput, match=r"(?s)hides secret.*@game\.resample"):
        bl.run(treadmill, agents="search", games=1)


def test_heuristic_rollouts_need_a_heuristic(throws):
    with pytest.raises(bl.BadInput, match="no agent named heuristic"):
        bl.run(throws, agents="search(rollout=heuristic)", games=1)


def test_resampling_that_changes_the_legal_actions_is_blamed_on_the_game(throws):
    with pytest.raises(bl.Broken, match=r"The game throws .*resample must keep"):
        bl.run(throws, rules={"careless": True}, agents="search", games=1)


def test_resample_is_compiled_only_for_search(monkeypatch):
    asked = []
    resample = Linker.resample
    monkeypatch.setattr(Linker, "resample", lambda *arguments: asked.append(1) or resample(*arguments))
    rows("kuhn-poker", {}, "heuristic,search(all_seeing=true)", range(1))
    assert not asked
    rows("kuhn-poker", {}, "heuristic,search", range(1))
    assert asked
