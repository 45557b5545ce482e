"""A figure built up as plain data, which is many times quicker than Plotly's own objects."""

from collections.abc import Iterable
from typing import Any

from layouts.plotting.axis import Axis
from layouts.plotting.layer import Layer, Marks
from layouts.plotting.style import Style


class Plot:
    """Axes never follow the traces, so they hold still while a control moves."""

    def __init__(self, style: Style, x: Axis, y: Axis) -> None:
        self.style, self.x, self.y = style, x, y
        self.marks = Marks()
        self.layers: list[str] = []
        self._more_layout: dict[str, Any] = {}

    def layer(self, name: str) -> Layer:
        """Marks are drawn in the order that they are made, whatever their layer."""
        if name not in self.layers:
            self.layers.append(name)
        return Layer(name, self.style, self.x, self.y, self.marks if self.shows(name) else Marks())

    def shows(self, layer: str) -> bool:
        return layer not in self.style.hidden

    def top_axis(self, title: str, ticks: dict[str, Any]) -> None:
        """A second set of ticks for the same x."""
        bare = {"showgrid": False, "zeroline": False, "fixedrange": True}
        axis = Axis("", self.x.low, self.x.high, self.x.kind).layout()
        self._more_layout["xaxis2"] = axis | {"side": "top", "overlaying": "x"} | bare | ticks
        # Plotly draws an axis only if a trace uses it.
        self.marks.traces.append(
            {"type": "scatter", "x": [None], "y": [None], "xaxis": "x2", "showlegend": False}
        )
        axes = Layer("axes", self.style, self.x, self.y, self.marks)
        axes.label(-0.03, 1, title, "ink", side="right", yanchor="bottom")

    def on_box(self, action: str) -> None:
        """A drag draws a box, to "zoom" to or to "select"."""
        self._more_layout |= {"dragmode": action, "selectdirection": "any"}

    def snap_to(self, places: Iterable[float]) -> None:
        """A press that is close to one of these marked places lands exactly on it."""
        self._more_layout["meta"]["snaps"] += map(float, places)

    def on_drag(self, action: str, along: str = "x", value: float | None = None) -> None:
        """A press or a drag sends this action the pointer's place; arrows step from `value`."""
        start = None if value is None else (self.x if along == "x" else self.y).to_pointer(value)
        self._more_layout["meta"] = {"action": action, "along": along, "value": start, "snaps": []}

    def figure(self) -> dict[str, Any]:
        colour, zoom = self.style.colour, self.style.zoom
        frame = {
            "gridcolor": colour("ink", 0.07),
            "linecolor": colour("data"),
            "showline": True,
            "zeroline": False,
            "fixedrange": not self._more_layout.get("dragmode"),
        }
        top = 22 if "xaxis2" in self._more_layout else 6
        margins = {"l": 64, "r": 12, "t": top, "b": 40 if self.x.title else 22}
        layout = {
            "xaxis": frame | self.x.layout(zoom),
            "yaxis": frame | self.y.layout(zoom),
            "font": {
                "family": "Inter, system-ui, sans-serif",
                "size": 12 * zoom,
                "color": colour("ink"),
            },
            "margin": {side: size * zoom for side, size in margins.items()} | {"autoexpand": False},
            "paper_bgcolor": colour("paper"),
            "plot_bgcolor": colour("paper"),
            "showlegend": False,
            "hovermode": "closest",
            "dragmode": False,
            "shapes": self.marks.shapes,
            "annotations": self.marks.labels,
            "images": self.marks.images,
        }
        return {"data": self.marks.traces, "layout": layout | self._more_layout}
