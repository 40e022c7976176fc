"""The panel that shows a driver's network, with marks on the parts that are new, lost or cut."""

import math

from pygame import FRect

from ....lab.charts.network_layout import Positions
from ....neat import Genome
from ...graphics import theme
from ...graphics.canvas import Canvas, Layer, Point
from ...graphics.legend import draw_legend
from ...model.playback import BrainState
from ...model.surgery import Part, SurgeryEffect, is_cut, node_name, nodes_of
from .geometry import NetworkGeometry
from .labels import draw_labels, label_widths
from .network import draw_links, draw_nodes, draw_thin_links

LEAST_HEIGHT_FOR_LEGEND = 215
"""A panel must be higher than this to have room for its legend."""
_MOST_NODES, _MOST_LINKS = 1000, 10_000
_MOST_ANIMATED_LINKS = 80
"""With more links than this, they are drawn once and cached, so their brightness does not follow their signals."""


class BrainPanel:
    def __init__(self) -> None:
        self.rect = FRect()
        self.state: BrainState | None = None
        self.geometry: NetworkGeometry | None = None
        self._memory: Positions = {}
        self._key: object = None
        self._layer = Layer()

    def part_at(self, point: Point | None) -> Part | None:
        return self.geometry.part_at(point) if self.geometry and point and self.rect.collidepoint(point) else None

    def draw(
        self, canvas: Canvas, rect: FRect, state: BrainState, effect: SurgeryEffect | None, pointer: Point | None
    ) -> None:
        self.rect, self.state, genome = rect, state, state.genome
        assert genome
        canvas.fill(rect, theme.PANEL, 10)
        inner = rect.inflate(-28, 0)
        size = f"{genome.hidden_count:,} hidden · {genome.link_count:,} links"
        used = canvas.text(size, (inner.right, rect.top + 18), theme.MUTED, 12, align=1)
        canvas.circle((inner.left + 4, rect.top + 18), 4, theme.SIDES[state.seat])
        canvas.text(state.name, (inner.left + 16, rect.top + 18), bold=True, widest=used.left - inner.left - 28)

        if genome.hidden_count > _MOST_NODES or genome.link_count > _MOST_LINKS:
            limit = f"Brains are drawn up to {_MOST_NODES:,} hidden nodes and {_MOST_LINKS:,} links."
            canvas.text(limit, rect.center, theme.MUTED, 12, align=0.5, widest=inner.width)
            self.geometry = None
            return
        footer = 28 if rect.height > LEAST_HEIGHT_FOR_LEGEND or state.cuts else 6
        body = FRect(rect.left + 6, rect.top + 30, rect.width - 12, max(rect.height - 30 - footer, 10))
        geometry = self._update_geometry(canvas, body, state, genome)
        values = dict(zip(geometry.slots, state.values.tolist(), strict=False))
        with canvas.clipped(rect):
            if len(geometry.links) <= _MOST_ANIMATED_LINKS:
                draw_links(canvas, geometry, state.cuts, values if state.has_values else dict.fromkeys(values, 1.0))
            else:
                self._layer.draw(
                    canvas, body, (geometry, state.cuts), lambda on: draw_thin_links(on, geometry, state.cuts)
                )
            hovered = self.part_at(pointer)
            if hovered is not None:
                _draw_highlight(canvas, geometry, hovered)
            draw_nodes(canvas, geometry, state.cuts, values)
            draw_labels(canvas, geometry, state, body.height - 4, values)
        if state.cuts:
            _draw_effect(canvas, FRect(inner.left, rect.bottom - 28, inner.width, 26), len(state.cuts), effect)
        elif footer > 6:
            keys = [("line", theme.POSITIVE, "positive"), ("line", theme.NEGATIVE, "negative")]
            if state.previous_champion:
                keys += [("ring", theme.GROWN, "new"), ("dashes", theme.PRUNED, "pruned or lost")]
            draw_legend(canvas, (inner.left, rect.bottom - 15), keys)

    def _update_geometry(self, canvas: Canvas, body: FRect, state: BrainState, genome: Genome) -> NetworkGeometry:
        key = genome, state.previous_champion, state.labels, tuple(body), canvas.scale
        if not self.geometry or key != self._key:
            left, right = label_widths(canvas, state, body.height - 4)
            field = FRect(body.left + left + 24, body.top, body.width - left - right - 48, body.height)
            self._key, self.geometry = (
                key,
                NetworkGeometry(genome, state.previous_champion, field.inflate(0, -4), self._memory),
            )
        return self.geometry

    def describe(self, part: Part) -> list[str]:
        """The lines of the tooltip for a node or a link."""
        state, geometry = self.state, self.geometry
        assert state and state.genome and geometry
        name = " → ".join(node_name(node, state.labels) for node in nodes_of(part))
        lines = [name]
        if isinstance(part, tuple):
            weight = next(link.weight for link in geometry.links if link.pair == part)
            signal = 0 if is_cut(part, state.cuts) else weight * state.values[geometry.slots[part[0]]]
            lines.append(f"weight {weight:+.3f}" + (f", carrying {signal:+z,.3f}" if state.has_values else ""))
        else:
            if state.has_values:
                lines.append(f"value {state.values[geometry.slots[part]]:+z,.3f}")
            lines += [f"{node.activation}, bias {node.bias:+.3f}" for node in state.genome.nodes if node.id == part]
        if part in geometry.grown:
            lines.append("new in this generation")
        return lines


def _draw_highlight(canvas: Canvas, geometry: NetworkGeometry, hovered: Part) -> None:
    """Brighten the link under the pointer, or every link of the node under it."""
    for link in geometry.links:
        if hovered == link.pair or hovered in link.pair:
            canvas.lines(link.path, theme.mix(theme.signed(math.copysign(1, link.weight)), theme.TEXT, 0.5), 2.5)


def _draw_effect(canvas: Canvas, rect: FRect, cuts: int, effect: SurgeryEffect | None) -> None:
    count = "1 cut" if cuts == 1 else f"{cuts} cuts"
    if not effect:
        canvas.text(f"{count}: measuring…", rect.midleft, theme.MUTED, 12)
        return
    change = f"{effect.with_cuts - effect.intact:+.3f}".replace("-", "−")
    used = canvas.text(f"Fitness {effect.intact:.3f} → {effect.with_cuts:.3f} ({change})", rect.midleft, bold=True)
    basis = count + (f", {effect.trials:,} trials" if effect.trials > 1 else "")
    canvas.text(basis, rect.midright, theme.MUTED, 12, align=1, widest=rect.right - used.right - 8)
