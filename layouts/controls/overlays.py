"""The controls that add something to the main plot."""

from layouts.controls.centiles import CENTILES
from layouts.controls.control import Control
from layouts.panels.means import shows_means

_CROWDED = 150  # More rows than this begin to hide each other.

OVERLAYS = (
    Control(
        "means",
        "Means in bins",
        "switch",
        when=lambda s: s.sample.n > _CROWDED or s.dataset.is_yes_no or s.state.means,
        value=shows_means,
    ),
    Control("tracks", "Each subject's track", "switch", when=lambda s: s.state.subject),
    Control("line", "A straight line, with tests", "switch"),
    CENTILES,
)
