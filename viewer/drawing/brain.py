"""A driver's panel: its network at work, with what has just grown, been pruned or been cut."""

import math

from pygame import FRect

from ...lab.charts.network_layout import Positions
from ...neat import Genome
from ..model.show import Mind
from ..model.surgery import Effect, Part, is_cut, node_name, nodes_of
from . import theme
from .canvas import Canvas, Layer, Point
from .labels import draw_labels, label_widths
from .legend import draw_legend
from .network import draw_nodes, draw_tangle, draw_wires
from .wiring import Wiring

LEAST_WITH_KEY = 215
"""A lower panel has no room for a key to its colours."""
_MOST_NODES, _MOST_LINKS = 1000, 10_000
_LIVELY_LINKS = 80
"""With more, links are drawn once and no longer pulse with their signals."""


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

        if genome.hidden_count > _MOST_NODES or genome.link_count > _MOST_LINKS:
            limit = f"Brains are drawn up to {_MOST_NODES:,} hidden nodes and {_MOST_LINKS:,} links."
            canvas.text(limit, rect.center, theme.MUTED, 12, align=0.5, widest=inner.width)
            self.wiring = None
            return
        footer = 28 if rect.height > LEAST_WITH_KEY or mind.cuts else 6
        body = FRect(rect.left + 6, rect.top + 30, rect.width - 12, max(rect.height - 30 - footer, 10))
        wiring = self._wire_up(canvas, body, mind, genome)
        values = dict(zip(wiring.slots, mind.values.tolist(), strict=False))
        with canvas.clipped(rect):
            if len(wiring.wires) <= _LIVELY_LINKS:
                draw_wires(canvas, wiring, mind.cuts, values)
            else:
                self._layer.draw(canvas, body, (wiring, mind.cuts), lambda on: draw_tangle(on, wiring, mind.cuts))
            hovered = self.part_at(pointer)
            for wire in wiring.wires if hovered is not None else ():
                if hovered == wire.pair or hovered in wire.pair:
                    canvas.lines(
                        wire.path, theme.mix(theme.signed(math.copysign(1, wire.weight)), theme.TEXT, 0.5), 2.5
                    )
            draw_nodes(canvas, wiring, mind.cuts, values)
            draw_labels(canvas, wiring, mind, body.height - 4, values)
        if mind.cuts:
            _draw_effect(canvas, FRect(inner.left, rect.bottom - 28, inner.width, 26), len(mind.cuts), effect)
        elif footer > 6:
            keys = [("line", theme.POSITIVE, "positive"), ("line", theme.NEGATIVE, "negative")]
            keys += [("ring", theme.GROWN, "grown"), ("dashes", theme.PRUNED, "pruned or lost")] * bool(mind.forebear)
            draw_legend(canvas, (inner.left, rect.bottom - 15), keys)

    def _wire_up(self, canvas: Canvas, body: FRect, mind: Mind, genome: Genome) -> Wiring:
        key = genome, mind.forebear, mind.labels, tuple(body), canvas.scale
        if not self.wiring or key != self._key:
            left, right = label_widths(canvas, mind.labels, genome.shape.inputs, body.height - 4)
            field = FRect(body.left + left + 24, body.top, body.width - left - right - 48, body.height)
            self._key, self.wiring = key, Wiring(genome, mind.forebear, field.inflate(0, -4), self._memory)
        return self.wiring

    def describe(self, part: Part) -> list[str]:
        """Lines for a tooltip."""
        mind, wiring = self.mind, self.wiring
        assert mind and mind.genome and wiring
        name = " → ".join(node_name(node, mind.labels) for node in nodes_of(part))
        grown = ["grown in this generation"] * (part in wiring.grown)
        if isinstance(part, tuple):
            weight = next(wire.weight for wire in wiring.wires if wire.pair == part)
            signal = 0 if is_cut(part, mind.cuts) else weight * mind.values[wiring.slots[part[0]]]
            return [name, f"weight {weight:+.3f}, carrying {signal:+z,.3f}", *grown]
        genes = [f"{node.activation}, bias {node.bias:+.3f}" for node in mind.genome.nodes if node.id == part]
        return [name, f"value {mind.values[wiring.slots[part]]:+z,.3f}", *genes, *grown]


def _draw_effect(canvas: Canvas, rect: FRect, cuts: int, effect: Effect | None) -> None:
    count = f"{cuts} cut{'s' * (cuts > 1)}"
    if not effect:
        canvas.text(f"{count}: measuring…", rect.midleft, theme.MUTED, 12)
        return
    change = f"{effect.operated - effect.intact:+.3f}".replace("-", "−")
    used = canvas.text(f"Fitness {effect.intact:.3f} → {effect.operated:.3f} ({change})", rect.midleft, bold=True)
    basis = count + (f", {effect.trials:,} trials" if effect.trials > 1 else "")
    canvas.text(basis, rect.midright, theme.MUTED, 12, align=1, widest=rect.right - used.right - 8)
