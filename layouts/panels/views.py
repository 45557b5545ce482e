"""The views, one to a file."""

from layouts.panels import bias, boundary, compare, fit, inside, residuals, table
from layouts.panels.panel import View

VIEWS: dict[str, View] = {
    "fit": fit.VIEW,
    "boundary": boundary.VIEW,
    "bias": bias.VIEW,
    "compare": compare.VIEW,
    "inside": inside.VIEW,
    "diagnostics": residuals.VIEW,
    "table": table.VIEW,
}
