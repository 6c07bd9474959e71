"""Numbers in words, with no more digits than their intervals support."""

import math
import re
from collections.abc import Iterable

from balance.report.document import Unit, Value, triple
from balance.stats import Estimate

DASH = "–"
IN_POINTS = ("points", "gap")
_MOST_DIGITS = 8


def percent(value: Value, *, interval: bool = True) -> str:
    """A rate, as in "25.1% (95% interval 24.8% to 25.4%)"."""
    return _phrase(value, "percent", interval)


def points(value: Value, *, interval: bool = True, signed: bool = True) -> str:
    """A difference of rates, as in "+1.2 points (95% interval +0.8 to +1.6)".

    `signed=False` drops plus signs, for sizes such as a spread. Minus signs always stay.
    """
    phrase = _phrase(value, "points" if signed else "gap", interval, " points")
    return re.sub(r"^([-+]?1 point)s", r"\1", phrase)


def number(value: Value, noun: str = "", *, interval: bool = True) -> str:
    """A quantity, as in "12.3 rounds (95% interval 12.1 to 12.5)". An int is shown whole."""
    unit: Unit = "integer" if isinstance(value, int) else "number"
    return _phrase(value, unit, interval, f" {noun}" if noun else "")


def odds(share: float, noun: str = "") -> str:
    """A share as the simplest fraction that is near it, as in "4 in 5" or "4 bids in 5". `noun` is a plural."""
    rare = min(share, 1 - share)
    near = min(0.04, 0.2 * rare)
    if rare <= 0:
        top, bottom = round(100 * share), 100
    elif rare < 0.18:
        bottom = round(1 / rare) if rare > 0.08 else int(float(f"{1 / rare:.1g}"))
        top = 1 if share < 0.5 else bottom - 1
    else:
        bottom = min((2, 3, 4, 5), key=lambda size: abs(round(share * size) / size - share))
        bottom = bottom if abs(round(share * bottom) / bottom - share) <= near else 10
        top = round(share * bottom)
    return " ".join(filter(None, [f"{top:,}", noun.removesuffix("s") if top == 1 else noun, f"in {bottom:,}"]))


def _phrase(value: Value, unit: Unit, interval: bool, noun: str = "") -> str:
    estimate = triple(value)
    if math.isnan(estimate.value):
        return DASH
    places = digits([estimate], unit)
    if not interval and scale(unit) == 100 and not 0 < abs(estimate.value) < 0.01:
        # Bare figures stand side by side in a sentence, so they should look alike, whatever their unseen intervals.
        estimate, places = triple(estimate.value), min(places, 1)
    middle, bounds = parts(estimate, unit, places)
    return f"{middle}{noun} (95% interval {bounds})" if interval and bounds else middle + noun


def digits(estimates: Iterable[Estimate], unit: Unit) -> int:
    """The decimal places that suit these estimates when they are shown together: their median need."""
    needs = sorted(_need(estimate, unit) for estimate in estimates if math.isfinite(estimate.value))
    return needs[len(needs) // 2] if needs else 0


def _need(estimate: Estimate, unit: Unit) -> int:
    """Enough places to show the interval's half-width, or about three figures without an interval."""
    if unit == "integer":
        return 0
    margin = (estimate.high - estimate.low) / 2 * scale(unit)
    if 0 < margin < math.inf:
        return min(max(math.ceil(-math.log10(margin / 2) - 1e-9), 0), _MOST_DIGITS)
    if unit != "number":
        return 1
    if estimate.value.is_integer():
        return 0
    most = min(max(2 - math.floor(math.log10(abs(estimate.value))), 1), _MOST_DIGITS)
    return next((n for n in range(most) if math.isclose(round(estimate.value, n), estimate.value)), most)


def parts(estimate: Estimate, unit: Unit, places: int) -> tuple[str, str]:
    """An estimate's value and its "a to b", which is empty if it has no interval.

    Places are added where rounding would mislead: by hiding the interval's width, or which side of zero
    (or of 100%) a figure is on.
    """
    if math.isnan(estimate.value):
        return DASH, ""
    while unit != "integer" and places < _MOST_DIGITS and _misleads(estimate, unit, places):
        places += 1
    value, low, high = (fixed(part, unit, places) for part in estimate)
    return value, "" if low == high == DASH else f"{low} to {high}"


def _misleads(estimate: Estimate, unit: Unit, places: int) -> bool:
    value, low, high = (part * scale(unit) for part in estimate)
    noise = 10.0**-_MOST_DIGITS
    if high - low > noise and round(low, places) == round(high, places):
        return True
    if unit == "percent" or (math.isnan(low) and math.isnan(high)):  # a rate's bound may round to 0% or 100%
        low = high = value
    if (low > noise and round(low, places) == 0) or (high < -noise and round(high, places) == 0):
        return True
    return unit == "percent" and high < 100 - noise and round(high, places) == 100


def fixed(value: float, unit: Unit, places: int) -> str:
    """One number to a set number of places, with its unit's sign or suffix."""
    if math.isnan(value):
        return DASH
    rounded = round(value * scale(unit), places)
    sign = "-" if rounded < 0 else "+" if rounded > 0 and unit == "points" else ""
    size = "∞" if math.isinf(rounded) else f"{abs(rounded):,.{places}f}"
    return sign + size + ("%" if unit == "percent" else "")


def scale(unit: Unit) -> int:
    """What a value is multiplied by to be shown."""
    return 100 if unit == "percent" or unit in IN_POINTS else 1
