"""The rows on a plot: as points while they are few, and as a density with its outliers beyond."""

import base64
import io
from collections.abc import Sequence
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
    drawn: list[Ints]  # For each group, the rows to draw as points.
    density: str | None  # A PNG of the rest.


def scatter(
    groups: Sequence[tuple[Floats, Floats]], across: Axis, up: Axis, colours: Sequence[bytes]
) -> Scatter:
    """For each group's sorted x and its y. Only rows in view count, so a zoom shows points."""
    in_view = [_in_view(x, y, across, up) for x, y in groups]
    if (total := sum(map(len, in_view))) <= MOST_POINTS:
        return Scatter(in_view, None)
    height = int(np.clip(total**0.5, 110, 170))
    width, drawn, counts = 2 * height, [], []
    for (x, y), rows in zip(groups, in_view, strict=True):
        columns = ((x[rows] - across.low) * (width * (1 - 1e-12) / across.width)).astype(np.intp)
        lines = ((up.high - y[rows]) * (height * (1 - 1e-12) / up.width)).astype(np.intp)
        cells = lines * width + columns
        counts.append(np.bincount(cells, minlength=height * width).reshape(height, width))
        drawn.append(rows[_loneliest(cells, counts[-1], _MOST_OUTLIERS // len(groups))])
    return Scatter(drawn, _png(np.array(counts), colours))


def _in_view(x: Floats, y: Floats, across: Axis, up: Axis) -> Ints:
    start, stop = np.searchsorted(x, across.low), np.searchsorted(x, across.high, side="right")
    return start + np.flatnonzero((y[start:stop] >= up.low) & (y[start:stop] <= up.high))


def _loneliest(cells: Ints, counts: Ints, most: int) -> Ints:
    """Of the rows with under a dozen others nearby, those with the fewest."""
    crowding = 13**2 * uniform_filter(counts.astype(float), 13, mode="constant").ravel()
    lone = np.flatnonzero((crowding < 12)[cells])
    return np.sort(lone[np.argsort(crowding[cells[lone]], kind="stable")[:most]])


def _png(counts: Ints, colours: Sequence[bytes]) -> str:
    """One picture for all groups. Each cell mixes their colours, so that none hides another."""
    total = counts.sum(axis=0)
    # One row alone must still be visible beside a cell of thousands.
    shades = np.ceil(14 * np.sqrt(total / max(total.max(), 6))).astype(np.uint8)
    opacities = np.append(0, np.linspace(95, 255, 15)).astype(np.uint8)
    buffer = io.BytesIO()
    if len(colours) == 1:  # With a palette it is made several times faster, as a drag may need.
        image = Image.fromarray(shades)
        image.putpalette(colours[0] * len(opacities))
        image.save(buffer, "PNG", transparency=opacities.tobytes(), compress_level=1)
    else:
        mixed = np.tensordot(counts / np.maximum(total, 1), list(map(list, colours)), (0, 0))
        pixels = np.dstack([mixed.round().astype(np.uint8), opacities[shades]])
        Image.fromarray(pixels).save(buffer, "PNG", compress_level=1)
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
