"""Exactly those defaults that a rulebook doesn't give are marked as assumed."""

import pytest

from balance.engine.loading import load_game

ASSUMED = {
    "atom-war": "players",
    "fallout-war": """
        food_cards weapon_cards irrigation_cards fission_cards bunker_cards monument_cards min_bid max_bid
        pile_colours_visible counter_offers trade_limit threat_ceiling stop_ends_fight spoils_seen monuments_safe
        eliminate_at_zero""",
    "fighting-chance": """
        players food_cards soldier_cards wall_cards monk_cards reverse_events swap_events aid_events revive_events
        plague_events calm_events revive_civilians draft open_events wall_optional""",
    "saratoga-sabotage": "failed_convoy_cost lone_raid_is_attack circle_scope max_rounds tie_rule",
    "wasteland": """
        players point_payment max_rounds zombies radiation combat_cards reach base_distance rent_reach
        buildings_use_activities""",
    "wasteland-combat": "attackers defenders",
}


@pytest.mark.parametrize("game", ASSUMED)
def test_the_assumed_rules(game):
    rules = load_game(game).schema.rules
    marked = {name for name, rule in rules.items() if rule.source == "assumed" and "." not in name}
    assert marked == set(ASSUMED[game].split())
