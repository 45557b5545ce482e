"""The main plot, for paper."""

from typing import Any

from layouts.panels import fit
from layouts.panels.panel import Chart
from layouts.panels.views import part_of
from layouts.scene import Scene


def paper_figure(scene: Scene) -> dict[str, Any]:
    """On white, with Plotly's own legend. Where no chart is on show, it is the curve."""
    scene = Scene(scene.state, scene.supply, scene.probe_at_edge, for_paper=True)
    part = part_of(scene.state)
    panels = [part.exported] if part.exported else [*part.panels, fit.for_paper]
    drawn = (panel.draw(scene) for panel in panels)
    figure = next(one for one in drawn if isinstance(one, Chart)).plot.figure()
    layout = figure["layout"]
    layout["font"] |= {"family": "Helvetica, Arial, sans-serif", "size": 14}
    layout["margin"] = {"l": 70, "r": 20, "t": 20, "b": 52}
    layout |= {"showlegend": True, "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"}}
    for axis in ("xaxis", "yaxis"):
        layout[axis] |= {"showgrid": False, "ticks": "outside", "automargin": True}
        layout[axis]["title"]["font"]["size"] = 15
    return figure
