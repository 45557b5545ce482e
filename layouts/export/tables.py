"""Tables to take away. Text that a spreadsheet would run as a formula is marked as text."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from layouts.export.questions import difference_columns, line_columns
from layouts.panels import layers
from layouts.panels.centiles import centiles_at
from layouts.panels.slope import turns_in_view
from layouts.scene import Scene
from layouts.state.source import read_options
from smoothers.analysis import Floats, pause
from smoothers.data import read_table

_ROWS_PER_CHUNK = 5000
# A number with its sign is no formula, and nor is a dash that marks a gap.
_FORMULA_START = r"^(?![-+]?[\d.,' ]*([eE][-+]?\d+)?%?$|-+$)(?=[\t\r\n]|\s*[=+\-@＝＋－＠])"


def _curve_points(scene: Scene) -> Floats:
    """Evenly spaced. Dates without times give whole days, and others whole seconds if they can."""
    x = np.linspace(*scene.sample.ends, int(np.clip(4 * scene.fit.df, 401, 20_001)))
    if scene.dataset.dated:
        for per_day in (1, 86_400):
            ticks = scene.sample.x * per_day
            if np.abs(ticks - ticks.round()).max() < 1e-4:
                return np.unique(np.round(x * per_day)) / per_day
    return x


def _curve(scene: Scene) -> pd.DataFrame:
    recipe, parts = scene.dataset.recipe, []
    for group in scene.fitted_groups:
        x = _curve_points(group)
        values = [group.fit.predict(x), *layers.band_at(group, x)]
        band = layers.band_name(scene)
        names = [scene.x_axis.title, f"fitted {scene.y_name}", f"lower {band}", f"upper {band}"]
        for ordinal, curve in centiles_at(group, x).items():
            names.append(f"{ordinal} centile")
            values.append(curve)
        asked = line_columns(group, x) | difference_columns(scene, group, x)
        names, values = [*names, *asked], [*values, *asked.values()]
        columns = [scene.x_axis.shown(x), *map(scene.y_axis.shown, values)]
        part = pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis=1)
        if recipe.group:
            part.insert(0, recipe.group, group.series.label, allow_duplicates=True)
        parts.append(part)
    return pd.concat(parts)


def _as_written(scene: Scene) -> pd.DataFrame:
    """The columns that are fitted as they were read, and the others exactly as they came."""
    source, recipe = scene.source, scene.dataset.recipe
    if source.path is None:
        return source.frame
    frame = read_table(source.path, read_options(scene.state), as_written=True).frame
    y = None if scene.dataset.answers else recipe.y
    for name in filter(None, (recipe.x, y, recipe.weight, recipe.total)):
        frame[name] = source.frame[name]
    return frame


def _rows(scene: Scene) -> pd.DataFrame:
    """Every row of the table, in order; those left out of the fit have empty results."""
    dataset, recipe = scene.dataset, scene.dataset.recipe
    fitted, leverage = np.full((2, len(dataset.x)), np.nan)
    for group in scene.fitted_groups:
        rows, order = group.series.rows, group.sample.order
        fitted[rows], leverage[rows] = group.fit.fitted[order], group.fit.leverage[order]
    frame = _as_written(scene).reset_index(drop=True).reindex(range(len(fitted)))
    if recipe.edits:
        frame = frame.assign(
            **{recipe.x: scene.x_axis.shown(dataset.x), recipe.y: scene.y_axis.shown(dataset.y)}
        )
        if recipe.group:
            like = np.append(np.arange(len(dataset.frame)), np.array(dataset.added_like, int))
            frame[recipe.group] = frame[recipe.group].to_numpy()[like]
    residual = "residual of log10" if recipe.logy else "residual"
    results = {
        "fitted": scene.y_axis.shown(fitted),
        residual: dataset.y - fitted,
        "leverage": leverage,
    }
    for name, values in results.items():
        frame[f"{name} (smoothscope)" if name in frame else name] = values
    return frame.rename(columns={recipe.x: scene.source.label(recipe.x)})


def _turns(scene: Scene) -> pd.DataFrame:
    found = turns_in_view(scene)
    x = np.array([turn.x for turn in found])
    columns = [
        ["peak" if turn.peak else "valley" for turn in found],
        scene.x_axis.shown(x),
        scene.y_axis.shown(scene.fit.predict(x)),
        [turn.prominence for turn in found],
        [turn.significant for turn in found],
    ]
    names = [
        "turn",
        scene.x_axis.title,
        f"fitted {scene.y_axis.title}",
        "prominence",
        "significant",
    ]
    return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis=1)


def _points(scene: Scene) -> pd.DataFrame:
    """Exactly what is fitted, for the R code."""
    return pd.DataFrame({"x": scene.sample.x, "y": scene.sample.y, "weight": scene.sample.weights})


TABLES: dict[str, Callable[[Scene], pd.DataFrame]] = {
    "curve": _curve,
    "rows": _rows,
    "turns": _turns,
    "points": _points,
}


def _as_text(cells: pd.Series) -> pd.Series:
    if cells.dtype.kind in "iufMb":
        return cells
    text = cells.map(
        lambda cell: f"{cell:.15g}" if isinstance(cell, float) else str(cell), "ignore"
    )
    return text.astype(object).str.replace(_FORMULA_START, "'", regex=True)


def as_csv(frame: pd.DataFrame) -> Iterator[str]:
    """In pieces, so that a large table neither doubles in memory nor holds up other requests."""
    header = list(_as_text(frame.columns.to_series()))
    columns = [frame.iloc[:, place] for place in range(len(header))]
    times = [column.dropna() for column in columns if column.dtype.kind == "M"]

    def finer_than(unit: str) -> bool:
        return any((column != column.dt.floor(unit)).any() for column in times)

    dates = "%Y-%m-%d"
    if finer_than("D"):
        dates += " %H:%M:%S.%f" if finer_than("s") else " %H:%M:%S"
    for start in range(0, max(len(frame), 1), _ROWS_PER_CHUNK):
        pause()
        chunk = pd.concat(
            [_as_text(c.iloc[start : start + _ROWS_PER_CHUNK]) for c in columns], axis=1
        )
        yield chunk.to_csv(
            header=False if start else header, index=False, date_format=dates, lineterminator="\r\n"
        )
