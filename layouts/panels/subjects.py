"""Rows that belong to subjects: their tracks, and a sentence on what is done about them."""

from layouts.plotting.layer import Colour
from layouts.plotting.plot import Plot
from layouts.scene import Scene
from smoothers.analysis import subject_count, subject_tracks

_FEW = 6  # With fewer subjects, Student's t is over 1.4 times the normal's multiplier.


def draw_tracks(scene: Scene, plot: Plot, colour: Colour = "data") -> None:
    if not (scene.state.tracks and scene.state.subject):
        return
    tracks = subject_tracks(scene.sample)
    name = f"Each {scene.state.subject}"
    if not all(subject_tracks(series.sample).complete for series in scene.dataset.series):
        name = f"Some tracks, by {scene.state.subject}"
    if tracks.shown:
        legend = None if "tracks" in plot.layers else name
        opacity = 0.45 if colour == "data" else 0.25  # The groups' colours are the stronger.
        plot.layer("tracks").line(tracks.x, tracks.y, colour, legend, width=1, opacity=opacity)


def subject_sentence(scene: Scene) -> str:
    state = scene.state
    if state.subject is None:
        return ""
    count, column = subject_count(scene.sample), f"“{state.subject}”"
    rows = "rows" + (f" in group {scene.series.label}" if len(scene.groups) > 1 else "")
    if count == scene.sample.n:
        return f"No two {rows} share a {column}, so it changes nothing."
    if count == 1:
        return f"All the {rows} have the same {column}, so the curve is for that subject alone."
    belong = f"The {rows} are repeated measures of {count:,} subjects, named in {column}."
    if state.band == "none":
        return belong
    if state.textbook:
        return f"{belong} The textbook band does not allow for that."
    caveat = ", and is wide because they are so few" if count < _FEW else ""
    return f"{belong} The band allows for that{caveat}."
