"""The straight line and the difference between groups, as columns and as Python."""

import numpy as np

from layouts.panels import difference
from layouts.scene import Scene
from smoothers.analysis import Floats


def line_columns(group: Scene, x: Floats) -> dict[str, Floats]:
    return {"straight line": group.fit.test("straight").predict(x)} if group.state.line else {}


def difference_columns(scene: Scene, group: Scene, x: Floats) -> dict[str, Floats]:
    """Filled in for the group in focus, where both groups have rows. In the units fitted."""
    if (found := difference.asked_comparison(scene)) is None:
        return {}
    columns = {difference.title(scene): found.difference.predict(x)}
    measure = "ratio" if scene.state.logy else "difference"
    for kind in ("confidence", "simultaneous"):
        name = f"{difference.band_name(scene, kind)} of {measure}"
        columns[f"lower {name}"], columns[f"upper {name}"] = difference.limits(scene, x, kind)
    shown = found.difference.supported(x) & (group is scene)
    return {name: np.where(shown, values, np.nan) for name, values in columns.items()}


def questions_code(scene: Scene) -> str:
    """To follow code that leaves `fit`, `at` and, with groups, `fits`."""
    state, code = scene.state, ""
    if state.line:
        code += """
flat, straight = fit.test("flat"), fit.test("straight")
line = straight.predict(at)
print("Flat: p =", flat.p_value)
print("Straight: p =", straight.p_value, "share explained =", straight.share_explained)
"""
    if found := difference.asked_comparison(scene):
        band = f"level={state.level}, textbook={state.textbook}"
        units = "  # log10 of the ratio" if state.logy else ""
        code += f"""
from smoothers import difference

between = difference(fit, fits[{found.other.series.label!r}])
shared = np.linspace(*between.ends, 401)
gap = between.predict(shared){units}
gap_lower, gap_upper = between.band(shared, {band})
print(between.stretches({band}))
"""
    return code
