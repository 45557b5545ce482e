"""The views, one to a file."""

from layouts.view import View
from layouts.views import boundary, compare, diagnostics, fit, inside, table, tradeoff

VIEWS: dict[str, View] = {
    "fit": fit.VIEW,
    "boundary": boundary.VIEW,
    "bias": tradeoff.VIEW,
    "compare": compare.VIEW,
    "inside": inside.VIEW,
    "diagnostics": diagnostics.VIEW,
    "table": table.VIEW,
}
