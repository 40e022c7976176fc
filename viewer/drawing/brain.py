"""A driver's panel: its network at work, with what has just grown, been pruned or been cut."""

import math

from pygame import FRect

from ...lab.layout import Positions
from ...neat import Genome
from ..model.show import Mind
from ..model.surgery import Effect, Part
from . import theme
from .canvas import Canvas, Layer, Point, toward
from .legend import draw_legend
from .wiring import Wire, Wiring

_LIVELY_LINKS = 80
"""With more, links are drawn once and no longer pulse with their signals."""
_LEAST_ROW = 9.5
"""Inputs that have less height than this are named only under the pointer."""
_VALUE_WIDTH = 36


class BrainPanel:
    def __init__(self) -> None:
        self.rect = FRect()
        self.mind: Mind | None = None
        self.wiring: Wiring | None = None
        self._memory: Positions = {}
        self._key: object = None
        self._layer = Layer()

    def part_at(self, point: Point | None) -> Part | None:
        return self.wiring.part_at(point) if self.wiring and point and self.rect.collidepoint(point) else None

    def draw(self, canvas: Canvas, rect: FRect, mind: Mind, effect: Effect | None, pointer: Point | None) -> None:
        self.rect, self.mind, genome = rect, mind, mind.genome
        assert genome
        canvas.fill(rect, theme.PANEL, 10)
        inner = rect.inflate(-28, 0)
        size = f"{genome.hidden_count:,} hidden · {genome.link_count:,} links"
        used = canvas.text(size, (inner.right, rect.top + 18), theme.MUTED, 12, align=1)
        canvas.circle((inner.left + 4, rect.top + 18), 4, theme.SIDES[mind.seat])
        canvas.text(mind.name, (inner.left + 16, rect.top + 18), bold=True, widest=used.left - inner.left - 28)

        footer = 28 if rect.height > 215 or mind.cuts else 6
        body = FRect(rect.left + 6, rect.top + 30, rect.width - 12, max(rect.height - 30 - footer, 10))
        wiring = self._wire_up(canvas, body, mind, genome)
        values = dict(zip(wiring.slots, mind.values.tolist(), strict=False))
        with canvas.clipped(body):
            if len(wiring.wires) <= _LIVELY_LINKS:
                _draw_wires(canvas, wiring, mind.cuts, values)
            else:
                self._layer.draw(canvas, body, (wiring, mind.cuts), lambda on: _draw_wires(on, wiring, mind.cuts, None))
            hovered = self.part_at(pointer)
            for wire in wiring.wires if hovered is not None else ():
                if hovered == wire.pair or hovered in wire.pair:
                    canvas.lines(
                        wire.path, theme.mix(theme.signed(math.copysign(1, wire.weight)), theme.TEXT, 0.5), 2.5
                    )
            _draw_nodes(canvas, wiring, mind.cuts, values)
            _draw_labels(canvas, wiring, mind.labels, genome.shape.inputs, values)
        if mind.cuts:
            _draw_effect(canvas, FRect(inner.left, rect.bottom - 28, inner.width, 26), len(mind.cuts), effect)
        elif footer > 6:
            keys = [("line", theme.POSITIVE, "positive"), ("line", theme.NEGATIVE, "negative")]
            keys += [("ring", theme.GROWN, "just grown"), ("dashes", theme.PRUNED, "just pruned")] * bool(mind.forebear)
            draw_legend(canvas, (inner.left, rect.bottom - 15), keys)

    def _wire_up(self, canvas: Canvas, body: FRect, mind: Mind, genome: Genome) -> Wiring:
        key = genome, mind.forebear, mind.labels, tuple(body), canvas.scale
        if not self.wiring or key != self._key:
            inputs, outputs, _ = genome.shape
            row = body.height / max(inputs, outputs)
            left, right = (
                max(canvas.text_width(label, _letters(row)) for label in labels) + _VALUE_WIDTH
                if row >= _LEAST_ROW
                else 0
                for labels in (mind.labels[:inputs], mind.labels[inputs:])
            )
            right -= _VALUE_WIDTH * (row >= _LEAST_ROW)  # an output's value stands under its name
            field = FRect(body.left + left + 24, body.top, body.width - left - right - 48, body.height)
            self._key, self.wiring = key, Wiring(genome, mind.forebear, field.inflate(0, -4), self._memory)
        return self.wiring

    def describe(self, part: Part) -> list[str]:
        """Lines for a tooltip."""
        mind, wiring = self.mind, self.wiring
        assert mind and mind.genome and wiring

        def name(node: int) -> str:
            return mind.labels[node] if node < len(mind.labels) else f"node {node}"

        grown = ["grown in this generation"] * (part in wiring.grown)
        if isinstance(part, tuple):
            weight = next(wire.weight for wire in wiring.wires if wire.pair == part)
            signal = 0 if _is_cut(part, mind.cuts) else weight * mind.values[wiring.slots[part[0]]]
            return [f"{name(part[0])} → {name(part[1])}", f"weight {weight:+.3f}, carrying {signal:+.3f}", *grown]
        genes = [f"{node.activation}, bias {node.bias:+.3f}" for node in mind.genome.nodes if node.id == part]
        return [name(part), f"value {mind.values[wiring.slots[part]]:+.3f}", *genes, *grown]


def _letters(row: float) -> float:
    return min(12, row * 0.9)


def _is_cut(pair: tuple[int, int], cuts: frozenset[Part]) -> bool:
    return pair in cuts or pair[0] in cuts or pair[1] in cuts


def _draw_wires(canvas: Canvas, wiring: Wiring, cuts: frozenset[Part], values: dict[int, float] | None) -> None:
    """Width shows a weight's size, and brightness the signal that the link carries."""
    for wire in wiring.lost_wires:
        canvas.dashes(wire.path, theme.mix(theme.PANEL, theme.PRUNED, 0.8))
    heaviest = max([1.0, *(abs(wire.weight) for wire in wiring.wires)])
    for wire in sorted(wiring.wires, key=lambda wire: abs(wire.weight)):
        share = abs(wire.weight) / heaviest
        if _is_cut(wire.pair, cuts):
            canvas.dashes(wire.path, theme.FAINT)
            continue
        width = 1 + 2.6 * share if values else 1
        if wire.pair in wiring.grown:
            canvas.lines(wire.path, theme.mix(theme.PANEL, theme.GROWN, 0.4), width + (4 if values else 1))
        strength = 0.36 + 0.64 * min(abs(values[wire.pair[0]]), 1) ** 0.6 if values else 0.12 + 0.5 * share
        colour = theme.signed(math.copysign(strength, wire.weight), theme.PANEL)
        canvas.lines(wire.path, colour, width)
        if values and len(wire.path) > 2 and wire.pair[0] != wire.pair[1]:
            _draw_arrow(canvas, wire, colour)
    for wire in wiring.wires:
        if wire.pair in cuts:
            _draw_cross(canvas, wire.middle, 5, theme.TEXT)


def _draw_arrow(canvas: Canvas, wire: Wire, colour: theme.Colour) -> None:
    """Straight links run from left to right. Only the others need to say which way they run."""
    across, down = wire.path[-1] - wire.path[0]
    canvas.polygon([toward(wire.middle, math.atan2(-down, across) + turn, 5) for turn in (0, 2.4, -2.4)], colour)


def _draw_nodes(canvas: Canvas, wiring: Wiring, cuts: frozenset[Part], values: dict[int, float]) -> None:
    for node in wiring.lost_nodes:
        _draw_cross(canvas, wiring.spots[node], 0.6 * wiring.radii[node] + 1, theme.PRUNED)
    for node, value in values.items():
        at, radius = wiring.spots[node], wiring.radii[node]
        if node in wiring.grown:
            canvas.circle(at, 1.35 * radius + 2, theme.GROWN, 2)
        if radius > 4:
            canvas.circle(at, radius, theme.FAINT if node in cuts else theme.MUTED)
        canvas.circle(at, radius - 1.2 * (radius > 4), theme.signed(0 if node in cuts else value, theme.HOVERED))
        if node in cuts:
            _draw_cross(canvas, at, max(0.6 * radius, 4), theme.TEXT)


def _draw_labels(
    canvas: Canvas, wiring: Wiring, labels: tuple[str, ...], inputs: int, values: dict[int, float]
) -> None:
    size = _letters(wiring.row)
    for node, label in enumerate(labels if wiring.row >= _LEAST_ROW - 0.5 else ()):
        (x, y), gap, value = wiring.spots[node], wiring.radii[node] + 6, f"{values[node]:.2f}".replace("-", "−")
        if node < inputs:
            canvas.text(value, (x - gap, y), theme.TEXT, size, align=1)
            canvas.text(label, (x - gap - _VALUE_WIDTH, y), theme.MUTED, size, align=1)
        else:
            canvas.text(label, (x + gap, y - 0.6 * size), theme.MUTED, size)
            canvas.text(value, (x + gap, y + 0.6 * size), theme.TEXT, size)


def _draw_cross(canvas: Canvas, at: Point, size: float, colour: theme.Colour) -> None:
    for angle in (math.pi / 4, -math.pi / 4):
        canvas.line(toward(at, angle, -size * 1.3), toward(at, angle, size * 1.3), colour, 2)


def _draw_effect(canvas: Canvas, rect: FRect, cuts: int, effect: Effect | None) -> None:
    count = f"{cuts} cut{'s' * (cuts > 1)}"
    if not effect:
        canvas.text(f"{count}: measuring…", rect.midleft, theme.MUTED, 12)
        return
    change = f"{effect.operated - effect.intact:+.3f}".replace("-", "−")
    used = canvas.text(f"Fitness {effect.intact:.3f} → {effect.operated:.3f} ({change})", rect.midleft, bold=True)
    basis = count + (f", {effect.trials:,} trials" if effect.trials > 1 else "")
    canvas.text(basis, rect.midright, theme.MUTED, 12, align=1, widest=rect.right - used.right - 8)
