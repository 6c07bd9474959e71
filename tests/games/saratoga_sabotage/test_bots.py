"""The moves expected of each bot."""

import pytest

SILENCE = "say_nothing " * 4
PAIRS = "offer_convoy:1 offer_convoy:0 offer_convoy:3 offer_convoy:2"
CONVOYS = "convoy:1 convoy:0 convoy:3 convoy:2"


@pytest.mark.parametrize("bot", ["heuristic", "convoy-partner", "saboteur", "raid-caller", "turtle", "card-reader"])
def test_an_offer_is_answered_and_the_pact_kept(table, bot):
    position = table(bot, talk=True).go("offer_convoy:1")
    assert position.chosen == "offer_convoy:0"
    assert position.go("offer_convoy:0 say_nothing say_nothing").chosen == "convoy:1"


def test_the_loner_ignores_offers_and_heads_west(table):
    position = table("loner", talk=True).go("offer_convoy:1")
    assert position.chosen == "say_nothing"
    assert position.go("say_nothing " * 3).chosen == "head_west"


def test_a_broken_word_is_remembered(table):
    for trust, answers in ((0.8, False), (0, True)):
        position = table(f"convoy-partner(trust={trust})", talk=True).go(PAIRS).turn("head_west convoy:0")
        position.go(SILENCE).turn("").go("say_nothing say_nothing offer_convoy:1")
        assert (position.chosen == "offer_convoy:0") == answers


def test_the_betrayer_turns_on_a_partner_near_the_goal(table):
    assert table("betrayer", talk=True).go(PAIRS).chosen == "convoy:1"
    position = table("betrayer", talk=True, progress=[9, 9]).go(PAIRS)
    assert position.chosen == "sabotage:1"
    assert position.chosen == "convoy:1"  # once only


def test_the_saboteur_spends_its_spare_turn_on_the_leader(table):
    position = table("saboteur", talk=True, progress=[5, 5, 5, 7]).go(PAIRS).turn(CONVOYS)
    assert position.go(SILENCE).chosen == "sabotage:3"


def test_raid_callers_agree_on_the_leader(table):
    position = table("raid-caller", talk=True, progress=[5, 5, 7, 5]).go(PAIRS).turn(CONVOYS)
    assert position.chosen == "call_raid:2"
    assert position.go("call_raid:2 say_nothing say_nothing").chosen == "call_raid:2"
    assert position.go("call_raid:2").chosen == "raid:2"


def test_a_called_raid_is_blocked(table):
    for seed in range(10):
        position = table("heuristic", talk=True, seed=seed).go("say_nothing call_raid:0 call_raid:0 say_nothing")
        assert position.chosen == "block_raid"


def test_only_the_turtle_risks_the_idle_penalty_to_defend_a_lead(table):
    def choice(bot):
        return table(bot, talk=True, progress=[7]).go(PAIRS).turn(CONVOYS).go(SILENCE).chosen

    assert choice("turtle") == "block_bullets"
    assert choice("convoy-partner").split(":")[0] in ("get_supplies", "reflect")


def test_the_card_reader_attacks_the_leader_who_cannot_defend(table):
    for seed in range(5):
        position = table("card-reader", progress=[5, 5, 7, 8], seed=seed)
        position.turn("head_west head_west head_west reflect:1")
        position.state.score[3] = 7  # level with seat 2, once it has moved
        assert position.chosen == "sabotage:3"


def test_without_talk_a_suitor_is_answered_next_round(table):
    position = table("convoy-partner").turn("head_west head_west convoy:0").turn("reflect:1")
    assert position.chosen == "convoy:2"


def test_supplies_are_fetched_only_when_they_run_low(table):
    def choices(held):
        spare_turns = (table("heuristic", talk=True, supplies=[held], seed=seed) for seed in range(10))
        return [position.go(PAIRS).turn(CONVOYS).go(SILENCE).chosen for position in spare_turns]

    assert set(choices(1)) == {"get_supplies"}
    assert "get_supplies" not in choices(8)


def test_the_move_card_is_not_saved_for_players_who_never_convoy(table):
    position = table("convoy-partner", talk=True).go("offer_convoy:1 " + "say_nothing " * 3)
    assert position.chosen == "head_west"


def test_the_turncoat_deserts_only_a_partner_who_would_get_home_first(table):
    for progress, play in (([9, 10], "head_west"), ([10, 10], "convoy:1"), ([8, 9], "convoy:1")):
        assert table("heuristic+turncoat", talk=True, progress=progress).go(PAIRS).chosen == play
