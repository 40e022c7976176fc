"""The panel that shows a driver's network, with marks on the parts that are new, lost or cut."""

from pygame import FRect

from ....lab.charts.network_layout import Positions
from ....neat import Genome
from ...graphics import theme
from ...graphics.canvas import Canvas, Layer, Point
from ...graphics.legend import draw_legend
from ...graphics.view_options import ViewOptions
from ...model.brain_state import BrainState
from ...model.editing.surgery import Part, SurgeryEffect, is_cut, node_name, nodes_of
from .geometry import NetworkGeometry
from .labels import draw_labels, label_widths
from .network import draw_links, draw_nodes, draw_thin_links, link_effect

LEAST_HEIGHT_FOR_LEGEND = 215
"""A panel must be higher than this to have room for its legend."""
_MOST_NODES, _MOST_LINKS = 1000, 10_000
_MOST_ANIMATED_LINKS = 80
"""With more links than this, they are drawn once and cached, so their brightness does not follow their signals."""


class BrainPanel:
    """It keeps the places of its nodes in `view`, which it shares with the other panels."""

    def __init__(self, view: ViewOptions) -> None:
        self.rect = FRect()
        self.state: BrainState | None = None
        self.geometry: NetworkGeometry | None = None
        self._view = view
        self._key: object = None
        self._layer = Layer()

    @property
    def node_places(self) -> Positions:
        assert self.state
        return self._view.node_places.setdefault(self.state.family, {})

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
        canvas.circle((inner.left + 4, rect.top + 18), 4, theme.SIDES[state.colour])
        canvas.text(state.name, (inner.left + 16, rect.top + 18), bold=True, widest=used.left - inner.left - 28)

        if genome.hidden_count > _MOST_NODES or genome.link_count > _MOST_LINKS:
            limit = f"Brains are drawn up to {_MOST_NODES:,} hidden nodes and {_MOST_LINKS:,} links."
            canvas.text(limit, rect.center, theme.MUTED, 12, align=0.5, widest=inner.width)
            self.geometry = None
            return
        footer = 28 if rect.height > LEAST_HEIGHT_FOR_LEGEND or state.changes else 6
        body = FRect(rect.left + 6, rect.top + 30, rect.width - 12, max(rect.height - 30 - footer, 10))
        geometry = self._update_geometry(canvas, body, state, genome)
        values = dict(zip(geometry.slots, state.values.tolist(), strict=False))
        hovered = self.part_at(pointer)
        with canvas.clipped(rect):
            if len(geometry.links) <= _MOST_ANIMATED_LINKS:
                draw_links(canvas, geometry, state, values, _picked(geometry, hovered))
            else:
                key = geometry, state.cuts, hovered, id(state.mean_sizes)
                self._layer.draw(
                    canvas, body, key, lambda on: draw_thin_links(on, geometry, state, _picked(geometry, hovered))
                )
            draw_nodes(canvas, geometry, state.cuts, values)
            draw_labels(canvas, geometry, state, body.height - 4, values)
        if state.changes:
            _draw_effect(canvas, FRect(inner.left, rect.bottom - 28, inner.width, 26), state.changes, effect)
        elif footer > 6:
            keys = [("line", theme.POSITIVE, "positive"), ("line", theme.NEGATIVE, "negative")]
            keys += [("ring", theme.GROWN, "new")] if geometry.grown else []
            keys += [("dashes", theme.PRUNED, "removed")] if geometry.lost_links or geometry.lost_nodes else []
            draw_legend(canvas, (inner.left, rect.bottom - 15), keys)

    def _update_geometry(self, canvas: Canvas, body: FRect, state: BrainState, genome: Genome) -> NetworkGeometry:
        key = genome, state.previous_champion, state.family, state.labels, tuple(body), canvas.scale
        if not self.geometry or key != self._key:
            left, right = label_widths(canvas, state, body.height - 4)
            field = FRect(body.left + left + 24, body.top + 2, body.width - left - right - 48, body.height - 4)
            self._key = key
            self.geometry = NetworkGeometry(
                genome, state.previous_champion, field, self.node_places, state.marks_losses
            )
        return self.geometry

    def describe(self, part: Part) -> list[str]:
        """The lines of the tooltip for a node or a link."""
        state, geometry = self.state, self.geometry
        assert state and state.genome and geometry
        name = " → ".join(node_name(node, state.labels) for node in nodes_of(part))
        lines = [name]
        if isinstance(part, tuple):
            link = next(link for link in geometry.links if link.pair == part)
            weight = link.weight
            signal = 0 if is_cut(part, state.cuts) else weight * state.values[geometry.slots[part[0]]]
            lines.append(f"weight {weight:+.3f}" + (f", carrying {signal:+z,.3f}" if state.has_values else ""))
            if state.has_values:
                lines.append(f"mean effect {link_effect(geometry, state, link):,.3f}, which its width shows")
        else:
            if state.has_values:
                lines.append(f"value {state.values[geometry.slots[part]]:+z,.3f}")
            lines += [f"{node.activation}, bias {node.bias:+.3f}" for node in state.genome.nodes if node.id == part]
        if part in geometry.grown:
            lines.append("new in this generation")
        return lines


def _picked(geometry: NetworkGeometry, hovered: Part | None) -> set[Part] | None:
    return None if hovered is None else geometry.paths_through(hovered)


def _draw_effect(canvas: Canvas, rect: FRect, count: str, effect: SurgeryEffect | None) -> None:
    if not effect:
        canvas.text(f"{count.capitalize()}: measuring…", rect.midleft, theme.MUTED, 12)
        return
    change = f"{effect.with_cuts - effect.intact:+.3f}".replace("-", "−")
    used = canvas.text(f"Fitness {effect.intact:.3f} → {effect.with_cuts:.3f} ({change})", rect.midleft, bold=True)
    basis, room = count + (f", {effect.trials:,} trials" if effect.trials > 1 else ""), rect.right - used.right - 8
    fitting = basis if canvas.text_width(basis, 12) <= room else count
    canvas.text(fitting, rect.midright, theme.MUTED, 12, align=1, widest=room)
