"""Numbers as a report prints them."""

import math


def numeral(value: float, sign: str = "") -> str:
    """About three digits, with no exponent."""
    return f"{value:{sign},.{_decimals(value)}f}"


def with_interval(mean: float, low: float, high: float, size: int, sign: str = "") -> str:
    """The mean, and its interval on a second line."""
    if math.isnan(low):
        return numeral(mean, sign) if size else ""
    style = f"{sign}z,.{_decimals(max(abs(low), abs(high)))}f"
    return f"{mean:{style}}\n({low:{style}} to {high:{style}})"


def p_value(p: float) -> str:
    if p < 0.001:
        return "< 0.001"
    # Rounding must not carry a significant p up to the threshold.
    return "< 0.050" if 0.0495 <= p < 0.05 else f"{p:.3f}"


def _decimals(value: float) -> int:
    return min(max(2 - math.floor(math.log10(abs(value))), 0), 3 if abs(value) >= 0.001 else 5) if value else 0
