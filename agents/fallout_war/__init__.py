"""Fallout War's stock agents. Bidders, traders and fighters are laid over `heuristic`, as in `heuristic+liar`."""

from .bidders import (
    AllIn,
    FixedBidder,
    MixedBidder,
    NeverBid,
    RangeBidder,
    RoundBidder,
    ShareBidder,
    SteadyBidder,
    ValueBidder,
)
from .collector import Collector
from .fighters import Aggressor, Bluffer, LeaderHunter, Opportunist, Pacifist
from .fitted import FittedBidder
from .heuristic import FoodHoarder, Heuristic, MonumentHoarder, TechnologyHoarder, WeaponHoarder
from .traders import HonestTrader, Liar, NoTrader

__all__ = [
    "Aggressor",
    "AllIn",
    "Bluffer",
    "Collector",
    "FittedBidder",
    "FixedBidder",
    "FoodHoarder",
    "Heuristic",
    "HonestTrader",
    "LeaderHunter",
    "Liar",
    "MixedBidder",
    "MonumentHoarder",
    "NeverBid",
    "NoTrader",
    "Opportunist",
    "Pacifist",
    "RangeBidder",
    "RoundBidder",
    "ShareBidder",
    "SteadyBidder",
    "TechnologyHoarder",
    "ValueBidder",
    "WeaponHoarder",
]
