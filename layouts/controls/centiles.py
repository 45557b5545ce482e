"""The control that asks for centile curves."""

from layouts.controls.control import Control
from layouts.panels.centiles import offers_centiles

CENTILES = Control(
    "centiles",
    "Centile curves (%)",
    "text",
    when=offers_centiles,
    value=lambda s: ", ".join(f"{one:g}" for one in s.state.centiles),
    hint="Such as 10, 50, 90",
)
