"""Numbers as a report prints them."""

import math


def numeral(value: float, sign: str = "") -> str:
    """About three digits, with no exponent."""
    return f"{value:{sign},.{_decimals(value)}f}"


def with_margin(mean: float, margin: float, count: int, sign: str = "") -> str:
    if count < 2:
        return numeral(mean, sign) if count else ""
    decimals = _decimals(max(abs(mean), margin))
    return f"{mean:{sign},.{decimals}f} ± {margin:,.{decimals}f}"


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _decimals(value: float) -> int:
    return min(max(2 - math.floor(math.log10(abs(value))), 0), 3 if abs(value) >= 0.001 else 5) if value else 0
