"""A layer: the marks on a plot that mean one thing, under a name by which a link can hide them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import orjson

from layouts.plotting.axis import Axis, packed
from layouts.plotting.style import Style
from layouts.plotting.text import literal
from smoothers.analysis import Floats

Colour = str | int
_MOST_MARKERS = 150
_OFF_SCREEN = 20  # In plot heights. Browsers draw paths badly much further out.


@dataclass
class Marks:
    """What a plot's layers have drawn, in Plotly's terms."""

    traces: list[dict[str, Any]] = field(default_factory=list)
    shapes: list[dict[str, Any]] = field(default_factory=list)
    labels: list[dict[str, Any]] = field(default_factory=list)
    images: list[dict[str, Any]] = field(default_factory=list)
    # Drawn by the page: Plotly's own legend is slow, and wraps over the data.
    legend: list[dict[str, Any]] = field(default_factory=list)


class Layer:
    """A mark that is given a `name` gets an entry in the legend."""

    def __init__(self, name: str, style: Style, x: Axis, y: Axis, marks: Marks) -> None:
        self.name, self.style, self.x, self.y, self._marks = name, style, x, y, marks

    def _trace(self, x: Floats, y: Floats, name: str | None, **trace: Any) -> None:
        reach = _OFF_SCREEN * self.y.width
        lowest, highest = sorted([self.y.low - reach, self.y.high + reach])
        y = np.clip(y, lowest, highest)
        legend = {"showlegend": False} if name is None else {"name": literal(name)}
        if name is not None:
            looks: dict[str, Any] = {
                key: trace[key] for key in ("line", "marker", "fillcolor") if key in trace
            }
            self._marks.legend.append({"name": name, "layer": self.name, **looks})
        place = {"x": self.x.series(np.asarray(x)), "y": self.y.series(y)}
        self._marks.traces.append(
            {"type": "scatter", "hoverinfo": "skip", **place, **legend, **trace}
        )

    def line(
        self,
        x: Floats,
        y: Floats,
        colour: Colour,
        name: str | None = None,
        width: float = 2.5,
        dash: str = "solid",
        opacity: float = 1,
    ) -> None:
        line = {"color": self.style.colour(colour, opacity), "width": width * self.style.zoom}
        self._trace(x, y, name, mode="lines", line=line | {"dash": dash})

    def area(
        self,
        x: Floats,
        lower: Floats | float,
        upper: Floats,
        colour: Colour,
        name: str | None = None,
        opacity: float = 0.16,
    ) -> None:
        """One closed outline per unbroken stretch, since Plotly would fill across a gap."""
        lower = np.broadcast_to(lower, len(x))
        known = np.flatnonzero(np.isfinite(lower + upper))
        runs = [run for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if len(run)]
        if runs:
            around = x[np.concatenate([part for run in runs for part in (run, run[::-1], run[:1])])]
            outlines = [(lower[run], upper[run[::-1]], [np.nan]) for run in runs]
            heights = np.concatenate([part for outline in outlines for part in outline])
            fill = self.style.colour(colour, opacity)
            self._trace(around, heights, name, mode="none", fill="toself", fillcolor=fill)

    def markers(
        self,
        x: Floats,
        y: Floats,
        colour: Colour,
        name: str | None = None,
        size: float = 9,
        symbol: str = "circle",
        opacity: float = 1,
        **trace: Any,
    ) -> None:
        shade, size = self.style.colour(colour, opacity), size * self.style.zoom
        as_path = self.style.live and symbol == "circle" and len(x) > _MOST_MARKERS
        marker = {"color": shade, "size": size, "symbol": symbol}
        self._trace(x, y, name, mode="none" if as_path else "markers", marker=marker, **trace)
        if as_path:
            self._dots(x, y, {"color": shade, "width": size})

    def _dots(self, x: Floats, y: Floats, line: dict[str, Any]) -> None:
        """One path of round line ends (see adapter.css): several times quicker than markers."""
        shares = np.column_stack([(x - self.x.low) / self.x.width, (y - self.y.low) / self.y.width])
        shares = shares[((shares >= 0) & (shares <= 1)).all(axis=1)].round(4)
        # As JSON, the pairs turn into text several times faster than one by one.
        places = orjson.dumps(shares, option=orjson.OPT_SERIALIZE_NUMPY).decode()[2:-2].split("],[")
        path = "".join(f"M{place}L{place}" for place in places if place)
        whole = {"xref": "paper", "yref": "paper", "layer": "below"}
        self._marks.shapes.append({"type": "path", "path": path, "line": line, **whole})

    def rule(
        self, colour: Colour, x: float | None = None, y: float | None = None, dash: str = "solid"
    ) -> None:
        """A line right across the plot, at one x or one y."""
        if y is None:
            axis, value, along, across = self.x, x, "x", "y"
        else:
            axis, value, along, across = self.y, y, "y", "x"
        if value is not None and (value - axis.low) * (value - axis.high) <= 0:
            place = {f"{along}0": axis.point(value), f"{along}1": axis.point(value)}
            whole = {f"{across}ref": "paper", f"{across}0": 0, f"{across}1": 1}
            line = {
                "color": self.style.colour(colour),
                "width": 1.3 * self.style.zoom,
                "dash": dash,
            }
            self._marks.shapes.append({"type": "line", "line": line, **place, **whole})

    def zone(self, left: float, right: float, colour: Colour, opacity: float = 0.1) -> None:
        left, right = np.clip([left, right], self.x.low, self.x.high)
        place = {"x0": self.x.point(left), "x1": self.x.point(right), "y0": 0, "y1": 1}
        look = {"fillcolor": self.style.colour(colour, opacity), "line": {"width": 0}}
        self._marks.shapes.insert(
            0, {"type": "rect", "yref": "paper", "layer": "below", **place, **look}
        )

    def label(
        self, x: float, y: float, words: str, colour: Colour, side: str = "left", **more: Any
    ) -> None:
        """Words at a place given as shares of the plot's width and height."""
        place = {"x": float(x), "y": float(y), "xref": "paper", "yref": "paper", "xanchor": side}
        font = {"color": self.style.colour(colour)}
        self._marks.labels.append(
            {"text": words, "showarrow": False, "font": font, **place, **more}
        )

    def image(self, source: str) -> None:
        """A picture stretched over the whole plot. Plotly draws only one in any one place."""
        whole = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "sizex": 1, "sizey": 1}
        self._marks.images.append(
            {"source": source, "sizing": "stretch", "layer": "below", **whole}
        )

    def heatmap(self, x: Floats, y: Floats, z: Floats, **look: Any) -> None:
        """z has a row for each y, and a column for each x."""
        cells = packed(z) | {"shape": f"{len(y)},{len(x)}"}
        place = {"x": self.x.series(x), "y": self.y.series(y), "z": cells}
        self._marks.traces.append({"type": "heatmap", "showscale": False, **place, **look})
