"""The rows on a plot: as points while they are few, and as a density with its outliers beyond."""

import base64
import io
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from scipy.ndimage import uniform_filter

from layouts.plotting.axis import Axis, packed
from layouts.plotting.plot import Colour, Plot
from layouts.plotting.text import literal
from smoothers._arrays import Floats, Ints

MOST_POINTS = 1000
_MOST_OUTLIERS = 120


class Scatter(NamedTuple):
    drawn: Ints  # The rows to draw as points.
    density: str | None  # A PNG of the rest.


def scatter(
    x: Floats, y: Floats, across: Axis, up: Axis, rgb: bytes, most: int = MOST_POINTS
) -> Scatter:
    """For sorted x. Only the rows in view count, so zooming in brings the points back."""
    start, stop = np.searchsorted(x, across.low), np.searchsorted(x, across.high, side="right")
    rows = start + np.flatnonzero((y[start:stop] >= up.low) & (y[start:stop] <= up.high))
    if len(rows) <= most:
        return Scatter(rows, None)
    height = int(np.clip(len(rows) ** 0.5, 110, 170))
    width = 2 * height
    columns = ((x[rows] - across.low) * (width * (1 - 1e-12) / across.width)).astype(np.intp)
    cells = ((up.high - y[rows]) * (height * (1 - 1e-12) / up.width)).astype(
        np.intp
    ) * width + columns
    counts = np.bincount(cells, minlength=height * width).reshape(height, width)
    crowding = uniform_filter(counts * 1.0, 13, mode="constant").ravel()
    lone = np.flatnonzero((crowding * 13**2 < 12)[cells])
    loneliest = lone[np.argsort(crowding[cells[lone]], kind="stable")[:_MOST_OUTLIERS]]
    return Scatter(rows[np.sort(loneliest)], _png(counts, rgb))


def _png(counts: Ints, rgb: bytes) -> str:
    # One row alone must still be visible beside a cell of thousands.
    shades = np.ceil(14 * np.sqrt(counts / max(counts.max(), 6))).astype(np.uint8)
    image = Image.fromarray(shades)
    image.putpalette(rgb * 16)
    opacities = bytes([0, *np.linspace(95, 255, 15).astype(int)])
    image.save(buffer := io.BytesIO(), "PNG", transparency=opacities, compress_level=1)
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()


def draw_density(plot: Plot, density: str | None) -> None:
    if density:
        whole = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "sizex": 1, "sizey": 1}
        plot.images.append({"source": density, "sizing": "stretch", "layer": "below", **whole})


def draw_rows(plot: Plot, x: Floats, y: Floats, rows: Ints, colour: Colour, **look: Any) -> None:
    """Points that name their row of the table on hover."""
    if not len(rows) and not look.get("name"):
        return
    dated = "|%Y-%m-%d" + " %H:%M:%S" * bool((x % 1).any()) if plot.x.kind == "date" else ":.10~g"
    hover = (
        f"Row %{{customdata:,}}<br>{literal(plot.x.title)}: %{{x{dated}}}"
        f"<br>{literal(plot.y.title)}: %{{y:.7~g}}<extra></extra>"
    )
    plot.markers(
        x, y, colour, customdata=packed(rows + 1), hoverinfo="all", hovertemplate=hover, **look
    )
