"""The views: which panels each one shows, and where. Tabs, sub-tabs and link keys follow."""

from dataclasses import replace

from layouts.panels import (
    bias,
    boundary,
    compare,
    coverage,
    difference,
    estimates,
    fit,
    inside,
    plain_words,
    residuals,
    scores,
    slope,
    table,
)
from layouts.panels.panel import Panel, Part, View
from layouts.scene import Scene
from layouts.state.keys import State
from layouts.state.model import Supply


def _compares_groups(state: State) -> bool:
    return bool(state.group and state.versus)


# Three plots would be too low to read, so the difference takes the place of kernel and scores.
_FIT = (
    Part(
        (fit.curve_alone, difference.difference, plain_words.plain_words),
        '"curve plain-words" 13fr "difference plain-words" 12fr / 1fr 16rem',
        exported=fit.for_paper,
        when=lambda state: _compares_groups(state) and not state.explain,
    ),
    Part(
        (fit.curve, difference.difference, fit.figures),
        '"fit fit-figures" 13fr "difference fit-figures" 12fr / 1fr 16rem',
        exported=fit.for_paper,
        when=_compares_groups,
    ),
    Part(
        (fit.curve_alone, plain_words.plain_words),
        '"curve plain-words" 1fr / 1fr 14rem',
        exported=fit.for_paper,
        when=lambda state: not state.explain,
    ),
    Part(
        (fit.curve, fit.kernel, fit.figures),
        '"fit fit-figures" 3fr "kernel fit-figures" 2fr / 4fr 1fr',
        exported=fit.for_paper,
        when=lambda state: not state.scores,
    ),
    Part(
        (fit.curve, fit.kernel, scores.scores, fit.figures),
        '"fit scores" 3fr "kernel fit-figures" 2fr / 7fr 4fr',
        exported=fit.for_paper,
    ),
)
_BOUNDARY = Part(
    (boundary.fits, boundary.kernels, boundary.bias, boundary.spread, boundary.figures),
    """"edge-fits edge-bias" 5fr
    "edge-fits edge-sd" 1fr
    "edge-kernels edge-sd" 4fr
    "edge-figures edge-figures" auto / 6fr 5fr""",
    controls=("edge", "at"),
)
_BIAS = (
    Part(
        (bias.fresh_samples, bias.along_x, bias.sampling, bias.u_curve, bias.figures),
        """"fresh-samples sampling" 1fr
        "error-along-x u-curve" 1fr
        "bias-figures bias-figures" auto / 7fr 5fr""",
        "samples",
        "Fresh samples",
        controls=("play", "at"),
    ),
    Part(
        (estimates.scored_fit, estimates.curves, estimates.figures),
        '"estimates scored-fit" 1fr "estimates estimates-figures" 1fr / 7fr minmax(21rem, 5fr)',
        "estimates",
        "Error estimates",
        exported=estimates.curves,
    ),
    Part(
        (coverage.textbook_band, coverage.along_x, coverage.figures),
        '"textbook-band" 3fr "coverage" 2fr "coverage-figures" auto / 1fr',
        "coverage",
        "Coverage",
    ),
)
_COMPARE = Part(
    (compare.fits, compare.kernels, compare.spread, compare.bias, compare.figures),
    """"rival-fits rival-sd" 3fr
    "rival-fits rival-bias" 3fr
    "rival-kernels rival-figures" 5fr / 1fr minmax(25rem, 1fr)""",
    controls=("show", "at"),
)
_INSIDE = Part(
    (inside.influence, inside.leverage, inside.matrix, inside.moments),
    '"influence matrix" 3fr "leverage moments" 2fr / 7fr minmax(21rem, 5fr)',
)
_DIAGNOSTICS = (
    Part(
        (residuals.along_x, residuals.quantiles, residuals.autocorrelation, residuals.figures),
        """"residuals residuals" 1fr
        "quantiles autocorrelation" 1fr
        "residual-figures residual-figures" auto / 1fr 1fr""",
        "residuals",
        "Residuals",
    ),
    Part(
        (slope.peaks, slope.slope, slope.significance, slope.figures),
        """"peaks slope-figures" 5fr
        "slope slope-figures" 4fr
        "significance slope-figures" 6fr / 3fr minmax(16rem, 1fr)""",
        "slope",
        "Slope and bumps",
    ),
)


def _as_tabs(part: Part, **titles: str) -> tuple[Part, ...]:
    """For panels that themselves depend on the sub-tab."""
    return tuple(replace(part, key=key, title=title) for key, title in titles.items())


VIEWS = {
    "fit": View("Fit", _FIT, tools=("probe", "zoom", "exclude")),
    "boundary": View(
        "Boundary",
        _as_tabs(_BOUNDARY, average="Average fit", sample="This sample"),
        probe_at_edge=True,
    ),
    "bias": View("Bias & variance", _BIAS),
    "compare": View(
        "Compare", _as_tabs(_COMPARE, methods="Methods", degrees="Degrees", kernels="Kernels")
    ),
    "inside": View("Inside", (_INSIDE,), tools=("probe", "move", "add", "remove")),
    "diagnostics": View("Diagnostics", _DIAGNOSTICS, tools=()),
    "table": View("Table", (Part((table.rows,), '"rows" 1fr / 1fr', controls=()),), tools=()),
}
PANELS: dict[str, Panel] = {
    one.name: one for view in VIEWS.values() for part in view.parts for one in part.panels
}


def part_of(state: State) -> Part:
    """What is on show: the first part of the view that suits, or the panels that the link names."""
    parts = VIEWS[state.view].parts
    part = next(one for one in parts if state.part in (None, one.key) and one.when(state))
    if not state.panel:
        return part
    named = tuple(PANELS[name] for name in dict.fromkeys(state.panel))
    return replace(part, panels=named, grid="", exported=None)


def scene_of(state: State, supply: Supply) -> Scene:
    return Scene(state, supply, VIEWS[state.view].probe_at_edge)
