"""The kinds of number and list that the settings of a world are made of."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

Coordinate = Annotated[float, Field(ge=-1e5, le=1e5)]
Length = Annotated[float, Field(ge=1e-3, le=1e5)]
Margin = Annotated[float, Field(ge=0, le=1e5)]
Amount = Annotated[float, Field(ge=0, le=1e9)]
Ticks = Annotated[int, Field(ge=0, le=100_000)]
Point = tuple[Coordinate, Coordinate]


def _ordered_corners(box: tuple[float, ...]) -> tuple[float, ...]:
    if box[0] > box[2] or box[1] > box[3]:
        raise ValueError("should be [left, bottom, right, top], with the bottom left corner first")
    return box


def _ordered_ends(span: tuple[int, int]) -> tuple[int, int]:
    if span[0] > span[1]:
        raise ValueError("the smaller number should come first")
    return span


def _pair(value: Any) -> Any:
    return (value, value) if isinstance(value, str | int | float) else value


Rectangle = Annotated[tuple[Coordinate, Coordinate, Coordinate, Coordinate], AfterValidator(_ordered_corners)]
TickSpan = Annotated[tuple[Ticks, Ticks], AfterValidator(_ordered_ends)]
TicksOrSpan = Annotated[TickSpan, BeforeValidator(_pair, json_schema_input_type=Ticks | TickSpan)]
