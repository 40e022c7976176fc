"""An arena as the second side of a contest sees it."""

from typing import Any

from ....arenas import Arena
from ....arenas.arena import Variant


def flipped_arena(arena: Arena, counts: tuple[int, int]) -> Arena:
    """The arena with the two sides' starts exchanged. `counts` are the sides' numbers of robots."""
    plain = arena.model_copy(update={"variants": (), "test_variants": ()})
    changes: dict[str, Any] = _flipped_starts(plain, counts)
    for name in ("variants", "test_variants"):
        variants = getattr(arena, name)
        layouts = plain.model_copy(update={"variants": variants}).layouts
        changes[name] = tuple(_flipped_variant(*pair, counts) for pair in zip(variants, layouts, strict=False))
    return arena.model_copy(update=changes)


def _flipped_variant(variant: Variant, layout: Arena, counts: tuple[int, int]) -> Variant:
    if not {"starts", "rival_starts"} & variant.model_fields_set:
        return variant
    # With all of their keys given, nothing is taken from the other side's starts.
    whole = {name: starts and starts.model_dump() for name, starts in _flipped_starts(layout, counts).items()}
    return Variant.model_validate(variant.model_dump() | whole)


def _flipped_starts(layout: Arena, counts: tuple[int, int]) -> dict[str, Any]:
    starts = layout.starts
    if layout.rival_starts:
        return {"starts": layout.rival_starts, "rival_starts": starts}
    first, second = starts.poses[: counts[0]], starts.poses[counts[0] : sum(counts)]
    if not first or len(second) == counts[1]:
        return {"starts": starts.model_copy(update={"poses": second + first}), "rival_starts": None}
    if starts.mirrored and counts == (1, 1):
        ((x, y, heading),) = first
        return {
            "starts": starts.model_copy(update={"poses": ((layout.size[0] - x, y, 180 - heading),)}),
            "rival_starts": None,
        }
    own, rivals = (starts.model_copy(update={"poses": poses}) for poses in (second, first))
    return {"starts": own, "rival_starts": rivals}
