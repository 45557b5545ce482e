"""What stands in for rows that lie on top of each other: their means in bins, and a rug."""

import numpy as np

from layouts.plotting.layer import Colour, Layer
from layouts.plotting.plot import Plot
from layouts.scene import Scene
from smoothers import Sample
from smoothers.analysis import BinnedMeans, Floats, binned_means, cached

_MOST_IN_A_RUG = 300
_MOST_GROUPS = 3  # Whose intervals can be told apart.


def shows_means(scene: Scene) -> bool:
    """By default, only for 0/1 rows, which show next to nothing themselves."""
    by_default = scene.dataset.is_yes_no and len(scene.dataset.series) <= _MOST_GROUPS
    return by_default if scene.state.means is None else scene.state.means


def means_in_view(scene: Scene) -> BinnedMeans:
    within = scene.state.xrange or (-np.inf, np.inf)
    return binned_means(scene.sample, scene.family, scene.state.level, within)


def draw_means(scene: Scene, plot: Plot, colour: Colour = "ink") -> None:
    if shows_means(scene):
        name = f"Means in bins, with {100 * scene.state.level:g}% intervals"
        is_named = "means" in plot.layers
        draw_intervals(
            plot.layer("means"), means_in_view(scene), colour, None if is_named else name
        )


def draw_intervals(layer: Layer, means: BinnedMeans, colour: Colour, name: str | None) -> None:
    bars = np.column_stack([means.lower, means.upper, np.full(len(means.x), np.nan)])
    layer.line(np.repeat(means.x, 3), bars.ravel(), colour, width=1.2, opacity=0.55)
    layer.markers(means.x, means.y, colour, name, size=7, symbol="square")


def draw_rare_rows(scene: Scene, plot: Plot, colour: Colour = "data") -> None:
    """Where the axis has closed in on a small chance, the rows beyond it line its edge."""
    if not scene.dataset.is_yes_no or scene.state.yrange or plot.y.low < 0 < 1 < plot.y.high:
        return
    inner, (yes, no) = plot.y.padded(-0.025, -0.025), scene.dataset.answers or ("1", "0")
    value, word, edge = (1, yes, inner.high) if plot.y.high < 1 else (0, no, inner.low)
    x = _some_x_where(scene.sample, value)
    name = None if "rare" in plot.layers else f"Rows with “{word}”"
    plot.layer("rare").markers(x, np.full(len(x), edge), colour, name, 9, "line-ns-open")


@cached()
def _some_x_where(sample: Sample, y: int) -> Floats:
    x = sample.x[sample.y == y]
    return x[:: 1 + len(x) // _MOST_IN_A_RUG]
