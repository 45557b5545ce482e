"""The controls. Each is declared once, and its widget, its value and its link key follow."""

from layouts.controls.data import DATA, READING, ROWS, SAMPLE
from layouts.controls.outcome import OUTCOME
from layouts.controls.overlays import OVERLAYS
from layouts.controls.smoother import OPTIONS, SMOOTHER
from layouts.controls.toolbar import PROBE, TOOLBAR

CONTROLS = (
    *DATA,
    *OUTCOME,
    *SAMPLE,
    *ROWS,
    *SMOOTHER,
    *OPTIONS,
    *OVERLAYS,
    *READING,
    *TOOLBAR,
    PROBE,
)
