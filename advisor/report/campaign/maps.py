"""Drawing a layer on a plane."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as Ruler
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from advisor.arrays import Floats, Ints
from advisor.report.campaign import ternary
from advisor.report.campaign.axes import Axis
from advisor.report.campaign.canvas import Dots, Mesh, canvas_for, scattered
from advisor.report.campaign.labels import wrapped
from advisor.report.campaign.layers import Mark, Regions, Shades
from advisor.report.campaign.plane import MOST_LEVELS, Plane
from advisor.report.campaign.survey import survey
from advisor.report.style import GREY, WIDTH, legend_below

UNKNOWN = "#e1e4e9"
TINT = {Mesh: 0.4, Dots: 0.5}
MOST_VECTOR_MARKS = 400
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True)
class Picture:
    """A plane, ready to have layers drawn on it."""

    plane: Plane

    @cached_property
    def canvas(self) -> Mesh | Dots:
        return canvas_for(self.plane)

    def size(self, layer: Regions | Shades) -> tuple[float, float]:
        """In inches, with room for every level's name and every class in the key."""
        across, *down = self.plane.axes
        plot = 4.0 if down else 2.0
        if down and 0 < len(down[0].levels) <= MOST_LEVELS:
            plot = max(1.2 + 0.45 * len(down[0].levels), 2.6) if len(down[0].levels) < 7 else plot
            plot = max(plot, 0.9 + 0.26 * len(down[0].levels))
        labels = [wrapped(mark.label, 36) for mark in layer.marks]
        lines = sum(label.count("\n") + 1 for label in labels) / max(1, 60 // (max(map(len, labels)) + 6))
        return WIDTH, plot + 0.9 * _is_slanted(across) + 0.21 * np.ceil(lines)

    def draw(self, figure: Figure, layer: Regions | Shades) -> None:
        axes = figure.subplots()
        where = self.plane.slice.title
        axes.set_title(wrapped(layer.title, 40, 2) + ("\n" + wrapped(where, 40, 2) if where else ""), pad=8)
        if isinstance(layer, Regions):
            painted, scale = self._paint_regions(figure, axes, layer), None
        else:
            painted, scale = self._paint_shades(figure, axes, layer)
        handles = self._mark(axes, layer.marks, scale)
        self._frame(axes, painted)
        entries: list[tuple[Any, str]] = []
        for number, (mark, handle) in enumerate(zip(layer.marks, handles, strict=True)):
            if isinstance(layer, Regions) and number < len(layer.names):
                swatch = [Patch(color=layer.tints(TINT[Mesh])[number])] if layer.calls is not None else []
                entries.append(((*swatch, handle), mark.label))
            elif len(handle.get_offsets()):
                entries.append((handle, mark.label))
        if entries:
            legend_below(figure, [handle for handle, _ in entries], [wrapped(label, 36) for _, label in entries])

    def _paint_regions(self, figure: Figure, axes: Axes, layer: Regions) -> list[Artist]:
        canvas = self.canvas
        if layer.calls is None:
            colour = UNKNOWN if isinstance(canvas, Mesh) else "#c3c8d0"
            return [canvas.paint(axes, np.tile(to_rgba(colour), (canvas.groups.max() + 1, 1)))]
        tints, shares = layer.tints(TINT[type(canvas)]), canvas.shares(layer.calls, len(layer.names))
        commonest = shares.argmax(axis=1)
        if not canvas.is_mixed:
            painted = [canvas.paint(axes, tints[commonest])]
            return [*painted, canvas.outline(axes, commonest)] if isinstance(canvas, Mesh) else painted
        if len(layer.names) > 2:
            return [canvas.paint(axes, 1 - (1 - tints[commonest]) * shares.max(axis=1, keepdims=True))]
        first = layer.lead
        stops = [tints[1 - first], (0.97, 0.97, 0.97, 1), layer.tints(0.65)[first]]
        scale = ScalarMappable(Normalize(0, 1), LinearSegmentedColormap.from_list("shares", stops))
        label = wrapped(f"Share predicted: {layer.names[first]}", 36)
        figure.colorbar(scale, ax=axes, label=label, format=PercentFormatter(1), **self._bar_shape)
        return [canvas.paint(axes, scale.to_rgba(shares[:, first]))]

    def _paint_shades(self, figure: Figure, axes: Axes, layer: Shades) -> tuple[list[Artist], ScalarMappable]:
        canvas, palette = self.canvas, matplotlib.colormaps[layer.palette]
        if layer.palette == "Greys":  # neither so pale that a candidate vanishes, nor so dark that a mark does
            palette = LinearSegmentedColormap.from_list("doubt", ["#e9ebf0", "#a39cc0", "#3f2d73"])
        scale, values = ScalarMappable(Normalize(*layer.limits), palette), canvas.mean(layer.values)
        beyond = int(values.min() < layer.limits[0]) + 2 * int(values.max() > layer.limits[1])
        figure.colorbar(
            scale,
            ax=axes,
            label=wrapped(layer.label, 38 if len(self.plane.axes) > 1 else 18),
            format=PercentFormatter(1, 0) if layer.is_chance else None,
            extend=("neither", "min", "max", "both")[beyond],
            **self._bar_shape,
        )
        painted = [canvas.paint(axes, scale.to_rgba(values))]
        if layer.borders is not None and isinstance(canvas, Mesh) and not canvas.is_mixed:
            painted.append(canvas.outline(axes, canvas.shares(layer.borders, 2).argmax(axis=1), "white"))
        return painted, scale

    @property
    def _bar_shape(self) -> dict[str, Any]:
        return {
            "aspect": 28 if len(self.plane.axes) > 1 else 12,
            "pad": 0.02,
            "shrink": 0.75 if self.plane.is_triangle else 1,
        }

    def _mark(self, axes: Axes, marks: list[Mark], scale: ScalarMappable | None) -> list[Any]:
        marks = [self._within(mark) for mark in marks]
        rows = np.concatenate([mark.rows for mark in marks])
        places = np.split(self._apart(rows), np.cumsum([len(mark.rows) for mark in marks])[:-1])
        size, handles = np.clip(4_000 / max(len(rows), 1), 10, 34), []
        for mark, place in zip(marks, places, strict=True):
            style = mark.style | {"clip_on": False, "zorder": 3, "rasterized": len(rows) > MOST_VECTOR_MARKS}
            handles.append(axes.scatter(*place.T, size, **style))
            if mark.values is not None and scale:
                axes.scatter(*place.T, size, **style | {"facecolors": scale.to_rgba(mark.values)})
                handles[-1].remove()
        return handles

    def _within(self, mark: Mark) -> Mark:
        rows = self.plane.rows
        inside = rows[rows.searchsorted(mark.rows).clip(max=len(rows) - 1)] == mark.rows
        return replace(mark, rows=mark.rows[inside], values=None if mark.values is None else mark.values[inside])

    def _apart(self, rows: Ints) -> Floats:
        """Marks at one place fan out around it, as seeds do in a sunflower, so that none hides another."""
        if isinstance(self.canvas, Dots):
            places = np.column_stack(scattered(self.plane, rows))
            room = 0.008 * np.array([np.ptp(self.canvas.x), np.ptp(self.canvas.y)])
        else:
            places = np.column_stack(self.plane.place(rows))
            span = np.array([np.ptp(self.canvas.x_edges), np.ptp(self.canvas.y_edges)])
            room = np.clip(self.canvas.elbow_room, 0.01 * span, 0.1 * span)
        _, spots, counts = np.unique(places, axis=0, return_inverse=True, return_counts=True)
        for spot in np.flatnonzero(counts > 1):
            turn = np.arange(counts[spot])
            angles = turn * (GOLDEN_ANGLE if len(turn) > 6 else 2 * np.pi / len(turn))
            radii = np.sqrt((turn + 0.5) / len(turn)) if len(turn) > 6 else np.full(len(turn), 0.75)
            places[spots == spot] += room * (radii * np.array([np.cos(angles), np.sin(angles)])).T
        return places

    def _frame(self, axes: Axes, painted: list[Artist]) -> None:
        plane = self.plane
        if plane.is_triangle:
            whole = ternary.total(plane.parts(plane.rows[survey(len(plane.rows))]))
            edge = ternary.draw_frame(axes, [axis.name for axis in plane.axes], whole)
            for artist in painted if isinstance(self.canvas, Mesh) else ():
                artist.set_clip_path(edge)
            return
        if isinstance(self.canvas, Mesh):
            axes.set(xlim=self.canvas.x_edges[[0, -1]], ylim=self.canvas.y_edges[[0, -1]])
        axes.spines[:].set(visible=True, color=GREY)
        axes.set_yticks([]) if len(plane.axes) == 1 else _rule(axes.yaxis, plane.axes[1], plane.rows)
        _rule(axes.xaxis, plane.axes[0], plane.rows)
        if _is_slanted(plane.axes[0]):
            for text in axes.get_xticklabels():
                text.set(
                    rotation=90 if len(plane.axes[0].levels) > 8 else 40,
                    ha="right",
                    va="center",
                    rotation_mode="anchor",
                )
        if plane.axes[-1].levels and len(plane.axes) == 2:
            axes.invert_yaxis()


def _is_slanted(axis: Axis) -> bool:
    return 0 < len(axis.levels) <= MOST_LEVELS and len(axis.levels) * (max(map(len, axis.levels)) + 2) > 28


def _rule(ruler: Ruler, axis: Axis, rows: Ints) -> None:
    """The axis's name and ticks."""
    label = axis.label or axis.name
    if len(axis.levels) > MOST_LEVELS:
        ruler.set_ticks([])
        label += f" ({len(axis.levels):,} levels, in the pool's order)"
    elif axis.levels:
        lines = 2 if len(axis.levels) <= 8 else 1
        names = [wrapped(level, 20, lines) for level in axis.levels]
        ruler.set_ticks(range(len(names)), names, fontsize=9.5 if len(names) <= 20 else 7.5)
        ruler.set_ticks(np.arange(len(names) - 1) + 0.5, minor=True)
        ruler.set_tick_params(which="minor", length=0)
        ruler.grid(which="minor", color="white", linewidth=1)
        assert ruler.axes is not None
        ruler.axes.set_axisbelow("line")
    elif axis.is_log:
        low, high = sorted(ruler.get_view_interval())
        decades = np.arange(np.ceil(low), np.floor(high) + 1)[:: int((high - low) // 6) + 1]
        ticks = decades if len(decades) > 1 else np.unique(np.quantile(axis.positions[rows], [0, 1]))
        ruler.set_ticks(ticks, [f"{10**tick:.4g}" for tick in ticks])
        label += ", log scale"
    elif len(values := np.unique(axis.values[rows[survey(len(rows))]])) <= 6:
        ruler.set_ticks(values, [f"{value:.4g}" for value in values])
    ruler.set_label_text(wrapped(label, 42, 2))
