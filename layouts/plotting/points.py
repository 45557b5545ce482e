"""The rows on a plot: as points while they are few, and as a density with its outliers beyond."""

import base64
import io
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from scipy.ndimage import uniform_filter

from layouts.plotting.axis import Axis, packed
from layouts.plotting.layer import Colour, Layer
from layouts.plotting.text import literal
from smoothers.analysis import Floats, Ints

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
    lines = ((up.high - y[rows]) * (height * (1 - 1e-12) / up.width)).astype(np.intp)
    cells = lines * width + columns
    counts = np.bincount(cells, minlength=height * width).reshape(height, width)
    crowding = uniform_filter(counts.astype(float), 13, mode="constant").ravel()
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


def draw_rows(layer: Layer, x: Floats, y: Floats, rows: Ints, colour: Colour, **look: Any) -> None:
    """Points that name their row of the table on hover."""
    if not len(rows) and not look.get("name"):
        return
    if layer.x.kind != "date":
        written = ":.10~g"
    else:
        written = "|%Y-%m-%d %H:%M:%S" if (x % 1).any() else "|%Y-%m-%d"
    hover = (
        f"Row %{{customdata:,}}<br>{literal(layer.x.title)}: %{{x{written}}}"
        f"<br>{literal(layer.y.title)}: %{{y:.7~g}}<extra></extra>"
    )
    layer.markers(
        x, y, colour, customdata=packed(rows + 1), hoverinfo="all", hovertemplate=hover, **look
    )
